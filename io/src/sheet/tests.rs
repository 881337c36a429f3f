use super::*;

fn sheet(bytes: impl Into<Vec<u8>>) -> Result<Sheet> {
    Sheet::new("cues.csv", Cursor::new(bytes.into()))
}

/// Each row's line, file and gain.
fn cues(bytes: impl Into<Vec<u8>>) -> Result<Vec<(u64, String, Option<f64>)>> {
    let mut sheet = sheet(bytes)?;
    let header = sheet.header("the column file", |header| header.has("file"))?;
    let (file, gain) = (header.required("file")?, header.column("gain_db")?);
    let mut cues = Vec::new();
    while let Some(row) = sheet.next_row()? {
        cues.push((row.line(), row.text(file).to_owned(), row.number(gain)?));
    }
    Ok(cues)
}

fn fault(bytes: impl Into<Vec<u8>>) -> String {
    format!("{:#}", cues(bytes).unwrap_err())
}

#[test]
fn every_way_of_saving_gives_the_same_cells_on_the_right_lines() {
    let clean = "file,gain_db\né.wav,1.5\nb.wav,\n";
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{}", clean.replace(',', "\t")).encode_utf16().flat_map(bytes).collect()
    };
    let saved: [(Vec<u8>, [u64; 2]); 12] = [
        (clean.into(), [2, 3]),
        (format!("\u{feff}{clean}").into(), [2, 3]),
        (utf16(u16::to_le_bytes), [2, 3]),
        (utf16(u16::to_be_bytes), [2, 3]),
        (clean.replace('\n', "\r").into(), [2, 3]),
        (clean.replace('\n', "\t\n").into(), [2, 3]),
        (clean.replace('\n', "\r\n\r\n").into(), [3, 5]),
        ("Cues, act 1\n;\nFILE;Gain (dB)\né.wav;1,5\n ; \nb.wav".into(), [4, 6]),
        ("a, b\nc, d\ne, f\nfile;gain_db\né.wav;1,5\nb.wav".into(), [5, 6]),
        ("sep=|\r\nfile|gain_db\r\né.wav|1.5\r\nb.wav|".into(), [3, 4]),
        ("gain_db, file,\n\"1,5\", \"é.wav\",\n, b.wav ,".into(), [2, 3]),
        ("file,gain_db,note\r\né.wav,1.5,\"a;\r\nb\"\r\nb.wav\r\n".into(), [2, 4]),
    ];
    for (bytes, [first, second]) in saved {
        let expected = [(first, "é.wav".into(), Some(1.5)), (second, "b.wav".into(), None)];
        assert_eq!(cues(&*bytes).unwrap(), expected, "{}", bytes.escape_ascii());
    }
}

#[test]
fn lines_are_counted_across_buffers() {
    let rows = cues(format!("file\r\n{}", "a.wav\r\n".repeat(30_000))).unwrap();
    assert!(rows.iter().map(|row| row.0).eq(2..=30_001));
}

#[test]
fn a_fault_is_named_with_its_place() {
    for (text, message) in [
        (&b""[..], "cues.csv has no header row with the column file"),
        (b"file,File\n", "cues.csv, line 1: two columns are called file"),
        (b"file,Gain dB\r\n\r\na,loud", "line 3, column Gain dB: \"loud\" is not a number"),
        (b"file,gain_db\na,NaN", "\"NaN\" is not a number"),
        (b"file,gain_db\na,0,8", "line 2: \"8\" lies beyond the last column"),
        (b"file,gain_db\na,\"1,250\"", "\"1,250\" may mean 1.250 or 1250"),
        (b"file\na\n\"b\nc\n", "line 3: a quote is never closed"),
        (b"file\n\xe9.wav", "line 2: this is not UTF-8"),
        (b"PK\x03\x04\0\0", "cues.csv is not UTF-8 text"),
    ] {
        assert!(fault(text).contains(message), "{}", fault(text));
    }
    assert!(fault(format!("file\n{}", "a".repeat(2 << 20))).contains("line 2: the row is over"));
}

#[test]
fn a_comment_may_be_wider_than_the_header() {
    assert_eq!(cues("file\n# first, second\na.wav").unwrap()[1], (3, "a.wav".into(), None));
    assert!(fault("file\n#1.wav,2").contains("beyond the last column"));
}

#[test]
fn other_numbers_settle_what_a_mark_means() {
    for (sheet_text, cell, number) in [
        ("a,b", "1.250", 1.25),
        ("a;b", "1.250", 1.25),
        ("a;b", "1,250", 1.25),
        ("a;0,5", "1.250", 1250.0),
        ("a;0.5", "1,250", 1250.0),
        ("a\t0,5", "1,250", 1.25),
        ("a;0,5", "2.5", 2.5),
        ("a,b", "1.234,5", 1234.5),
        ("a,b", "1,234,567", 1_234_567.0),
        ("a,b", "−1\u{a0}234,5", -1234.5),
        ("a;0,5", "1,5E-3", 0.0015),
    ] {
        assert_eq!(sheet(sheet_text).unwrap().numbers().parse(cell), Ok(number), "{cell}");
    }
    for cell in ["", "-", "1,2,3", "12 5", "1.5.2", "inf", "1e999", "5 ms", "a,b"] {
        assert_eq!(Numbers::default().parse(cell), Err(NumberError::Malformed(cell.into())));
    }
}

#[test]
fn a_grid_keeps_blank_rows_but_not_the_separator_line() {
    let grid = sheet("sep=;\nTitle\n\nspeed;1,5\n").unwrap().into_grid().unwrap();
    assert_eq!(grid, [vec!["Title"], vec![], vec!["speed", "1,5"]]);
    assert_eq!(sheet("a;1,5\nb;2,5").unwrap().into_grid().unwrap()[1], ["b", "2,5"]);
}

#[test]
fn written_text_reads_back_and_is_no_formula() {
    assert_eq!(text_cell("=1+1"), "'=1+1");
    for text in ["plain", "=SUM(A1,B1)", "-5", "say \"hi\"", "two\nlines", "a;b", "'quoted'"] {
        assert_eq!(cues(format!("file,gain_db\n{},1", text_cell(text))).unwrap()[0].1, text);
    }
}
