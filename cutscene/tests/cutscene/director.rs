use super::entity;
use retake_cutscene::{Director, Error, Rate, World};
use std::fs::{self, File};
use std::time::{Duration, SystemTime};

#[test]
fn a_scene_is_loaded_once_and_again_when_its_file_changes() {
    let folder = tempfile::tempdir().unwrap();
    let save = |x: &str, second| {
        let path = folder.path().join("intro.xml");
        let step = format!(r#"<step type="move" x="{x}"><entity ID="1"/></step>"#);
        fs::write(&path, format!("<cutscene>{step}</cutscene>")).unwrap();
        let time = SystemTime::UNIX_EPOCH + Duration::from_secs(second);
        File::options().write(true).open(path).unwrap().set_modified(time).unwrap();
    };
    let mut director = Director::new(folder.path(), Rate::default(), &[]);
    let mut end_of_intro = || {
        let playing = director.start("intro", World::default())?;
        playing.skip();
        Ok::<_, Error>(entity(playing, "1").x)
    };

    assert!(
        matches!(end_of_intro(), Err(Error::Unreadable { message, .. }) if message.contains("intro.xml"))
    );
    save("1", 1);
    assert_eq!(end_of_intro().unwrap(), 1.0);
    // With the same length and time it passes for the same file, which shows that it is not read.
    save("2", 1);
    assert_eq!(end_of_intro().unwrap(), 1.0);
    save("?", 2);
    assert!(matches!(end_of_intro(), Err(Error::Faulty { .. })));
    save("3", 3);
    assert_eq!(end_of_intro().unwrap(), 3.0);
}

#[test]
fn one_scene_plays_at_a_time() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["a.xml", "b.xml"] {
        fs::write(folder.path().join(name), r#"<cutscene><step type="talk"/></cutscene>"#).unwrap();
    }
    let mut director = Director::new(folder.path(), Rate::default(), &["talk"]);
    assert!(director.current().is_none());
    director.start("a", World::default()).unwrap();
    let refusal = director.start("b", World::default());
    assert!(matches!(refusal, Err(Error::Busy { tag, .. }) if tag == "a"));
    director.current_mut().unwrap().advance();
    assert!(!director.start("b.xml", World::default()).unwrap().is_over());
}
