//! Turns raw frames and sound into a video, through ffmpeg.
