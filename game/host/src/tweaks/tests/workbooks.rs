//! The two files here were written by XlsxWriter and odfpy, with the same cells.

use super::read;
use std::io::{Cursor, Write};

const XLSX: &[u8] = include_bytes!("handling.xlsx");
const ODS: &[u8] = include_bytes!("handling.ods");

fn zipped(name: &str, content: &[u8]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
    zip.write_all(content).unwrap();
    zip.finish().unwrap().into_inner()
}

#[test]
fn the_tab_with_tweaks_is_found_and_its_values_count_not_their_looks() {
    let date = "sheet, cell Rally cars!C9, for rivals: the cell holds a date or time";
    for file in [XLSX, ODS] {
        assert_eq!(
            read(file, None),
            ["top_speed=80.25", "grip=1.25", "rain=true", "driver=Zoë", date]
        );
        assert_eq!(read(file, Some("B1,rivals\n'rally cars'!C6,grip")), ["grip=1.25", "rivals=3"]);
    }
    assert!(read(XLSX, Some("Rally cars!E5,grip"))[0].ends_with("holds the error #DIV/0!"));
}

#[test]
fn a_file_that_is_damaged_or_past_a_limit_is_refused() {
    let repeated = r#"<table:table><table:table-row table:number-rows-repeated="9000">
        <table:table-cell table:number-columns-repeated="9000" office:value="1"/>"#;
    for (file, message) in [
        (XLSX[..XLSX.len() / 2].to_vec(), "cannot read sheet: it is not a whole xlsx or ods file"),
        (zipped("letter.txt", b"Hello"), "cannot read sheet: it is not a whole xlsx or ods file"),
        (zipped("content.xml", repeated.as_bytes()), "over the limit of 1000000 cells"),
        (zipped("content.xml", &vec![0; 65 << 20]), "unpacks to over the limit of 64 MiB"),
        (b"\xd0\xcf\x11\xe0".to_vec(), "sheet is an old .xls file, or has a password"),
    ] {
        let said = read(file, None);
        assert!(said[0].contains(message), "{said:?}");
    }
}
