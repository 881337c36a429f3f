//! The cursors that a desktop would supply. These stand for them, so that a video is the same on
//! every machine.

use retake_events::Size;
use retake_wire::CursorImage;

/// One of the desktop's cursors.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    /// The usual one, which also stands for all that are not listed.
    Arrow,
    /// Over text.
    Beam,
    /// For aiming.
    Cross,
    /// Over something to click.
    Hand,
}

/// `#` is black, and `.` is white.
const ARROW: &str = "\
#
##
#.#
#..#
#...#
#....#
#.....#
#......#
#.......#
#........#
#.........#
#......#####
#...#..#
#..# #..#
#.#  #..#
##    #..#
      #..#
       ##";

const BEAM: &str = "\
#######
#..#..#
###.###
  #.#
  #.#
  #.#
  #.#
  #.#
  #.#
  #.#
  #.#
  #.#
###.###
#..#..#
#######";

const CROSS: &str = "     ###
     #.#
     #.#
     #.#
     #.#
######.######
#...........#
######.######
     #.#
     #.#
     #.#
     #.#
     ###";

const HAND: &str = "    ##
   #..#
   #..#
   #..#
   #..###
   #..#..###
   #..#..#..##
## #..#..#..#.#
#.##..........#
#..#..........#
 #............#
  #...........#
  #..........#
   #.........#
    #.......#
    #########";

impl Shape {
    /// What it looks like.
    pub fn image(self) -> CursorImage {
        let (art, x, y) = match self {
            Self::Arrow => (ARROW, 0, 0),
            Self::Beam => (BEAM, 3, 7),
            Self::Cross => (CROSS, 6, 6),
            Self::Hand => (HAND, 4, 0),
        };
        let width = art.lines().map(str::len).max().unwrap_or(0);
        let pixel = |row: &str, x: usize| match row.as_bytes().get(x) {
            Some(b'#') => 0xff00_0000,
            Some(b'.') => 0xffff_ffff,
            _ => 0,
        };
        let pixels = art.lines().flat_map(|row| (0..width).map(move |x| pixel(row, x))).collect();
        CursorImage { size: Size::new(width as u32, art.lines().count() as u32), x, y, pixels }
    }
}
