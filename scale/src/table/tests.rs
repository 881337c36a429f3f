use super::*;

#[test]
fn a_position_finds_its_piece_and_stays_on_the_track() {
    let table = Table::parse("table.csv", "track,piece,percent\na,2,60\na,0,90\na,1,0").unwrap();
    let track = table.track("a", "any").unwrap();
    for (metres, percent) in
        [(-5.0, 90), (f32::NAN, 90), (149.9, 90), (150.0, 100), (300.0, 60), (f32::INFINITY, 60)]
    {
        assert_eq!(track.percent_at(metres), percent, "{metres}");
    }
    assert_eq!(track.pieces[1].status, Status::CpuBound);
    assert_eq!(table.track("b", ""), None);
}

#[test]
fn an_edited_percentage_overrules_the_status() {
    let csv = "track,piece,percent,status,fallback_percent\na,0,0,ok,70\na,1,80,cpu_bound,70";
    let table = Table::parse("table.csv", csv).unwrap();
    let pieces = table.tracks()[0].pieces.iter().map(|piece| (piece.percent, piece.status));
    assert!(pieces.eq([(70, Status::CpuBound), (80, Status::Holds)]));
}

#[test]
fn a_table_that_cannot_be_looked_up_is_refused() {
    for (rows, message) in [
        ("", "has no pieces"),
        ("a,0,90\na,2,90", "lacks piece 1 of a"),
        ("a,0,90\na,0,80", "line 3: piece 0 of a is there twice"),
        ("a,0,250", "line 2, column percent: 250 is not a whole number from 0 to 200"),
        ("a,0.5,90", "column piece: 0.5 is not a whole number"),
        (",0,90", "column track: it is empty"),
        ("A,0,90\na,1,90", "A is also spelt a"),
        ("a,0,", "column percent: it is empty"),
        ("a,0,90,0", "piece_length must be more than 0"),
        ("a,0,90,100\na,1,90,50", "line 3: the pieces of a differ in length"),
    ] {
        let error = Table::parse("table.csv", format!("track,piece,percent,piece_length\n{rows}"));
        let error = error.unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn a_percentage_is_along_one_axis() {
    assert_eq!((scaled(3840, 80), scaled(2160, 80)), (3072, 1728));
    assert_eq!((scaled(641, 50), scaled(1, 10)), (321, 1));
}
