//! A name is the same in each of its Unicode forms.

use super::{PROFILE, column, with_file};
use retake_scale::Table;

const COMPOSED: &str = "C\u{f4}te";
const DECOMPOSED: &str = "Co\u{302}te";

#[test]
fn profiles_tables_and_reports_take_two_forms_for_one_track() {
    let scratch = with_file("full.csv", format!("{PROFILE}\n{DECOMPOSED},0,100,2,24\n"));
    scratch.write("half.csv", format!("{PROFILE}\n{COMPOSED},0,50,2,16.5"));
    let run = scratch.sh("scale bake full.csv half.csv -o - -o table.csv").ok();
    assert_eq!([column(&run, "track"), column(&run, "percent")], [DECOMPOSED, "50"]);
    let stats = scratch.sh("cat full.csv half.csv | scale stats - --json").ok().json();
    assert_eq!(stats["tracks"][0]["frames"], 2);
    scratch.sh("scale eval table.csv half.csv full.csv").ok();

    scratch.write("new.csv", format!("track,piece,percent\n{COMPOSED},0,60"));
    let report = scratch.sh("scale report table.csv new.csv").ok().text();
    assert!(report.contains("better") && !report.contains("is gone"), "{report}");
}

#[test]
fn a_table_is_looked_up_by_either_form() {
    let percents = |rows: String| {
        let table = Table::parse("table.csv", format!("track,piece,percent\n{rows}")).unwrap();
        [COMPOSED, DECOMPOSED].map(|name| table.track(name, "").unwrap().percent_at(200.0))
    };
    assert_eq!(percents(format!("{COMPOSED},0,90\n{DECOMPOSED},1,80")), [80, 80]);
    // The first release baked the two apart.
    assert_eq!(percents(format!("{COMPOSED},0,90\n{DECOMPOSED},0,80")), [90, 80]);
}
