//! A socket with a path, made of a loopback port, for where there are no Unix sockets.
//!
//! Any user can reach a loopback port. So the file that stands for the socket, in the private
//! folder, holds the port and a password, and a game says the password first.

use std::fs;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, Shutdown, SocketAddr, TcpListener, TcpStream};
use std::path::Path;
use std::time::Duration;

/// How long a caller has to say the password.
const PATIENCE: Duration = Duration::from_secs(5);

/// The host's end of a socket that has a path.
#[derive(Debug)]
pub struct Listener {
    socket: TcpListener,
    password: [u8; 8],
}

/// A connection between a game and its host.
#[derive(Debug)]
pub struct Stream {
    socket: TcpStream,
    is_the_games: bool,
}

impl Listener {
    /// Listens, and says where in a file.
    pub fn bind(path: impl AsRef<Path>) -> io::Result<Self> {
        let socket = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        let password = RandomState::new().hash_one(0).to_le_bytes();
        fs::write(path, [&socket.local_addr()?.port().to_le_bytes()[..], &password].concat())?;
        Ok(Self { socket, password })
    }

    /// Makes `accept` fail with `WouldBlock` when nobody is calling.
    pub fn set_nonblocking(&self, nonblocking: bool) -> io::Result<()> {
        self.socket.set_nonblocking(nonblocking)
    }

    /// Waits for a caller that knows the password.
    pub fn accept(&self) -> io::Result<(Stream, SocketAddr)> {
        loop {
            let (mut stream, caller) = self.socket.accept()?;
            let mut said = [0; 8];
            stream.set_nonblocking(false)?;
            stream.set_read_timeout(Some(PATIENCE))?;
            if stream.read_exact(&mut said).is_ok() && said == self.password {
                stream.set_read_timeout(None)?;
                return Ok((Stream::new(stream, false)?, caller));
            }
        }
    }
}

impl Stream {
    /// Connects to the listener that was bound to a path.
    pub fn connect(path: impl AsRef<Path>) -> io::Result<Self> {
        let address = fs::read(path)?;
        let (port, password) = address.split_first_chunk().ok_or(io::ErrorKind::InvalidData)?;
        let mut stream = TcpStream::connect((Ipv4Addr::LOCALHOST, u16::from_le_bytes(*port)))?;
        stream.write_all(password)?;
        Self::new(stream, true)
    }

    /// Makes reads and writes fail with `WouldBlock` in place of waiting.
    pub fn set_nonblocking(&self, nonblocking: bool) -> io::Result<()> {
        self.socket.set_nonblocking(nonblocking)
    }

    /// Bounds how long a read waits.
    pub fn set_read_timeout(&self, limit: Option<Duration>) -> io::Result<()> {
        self.socket.set_read_timeout(limit)
    }

    /// Another handle on the same connection.
    pub fn try_clone(&self) -> io::Result<Self> {
        Self::new(self.socket.try_clone()?, false)
    }

    fn new(socket: TcpStream, is_the_games: bool) -> io::Result<Self> {
        socket.set_nodelay(true).map(|()| Self { socket, is_the_games })
    }
}

impl Read for Stream {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        let count = self.socket.read(bytes)?;
        if count == 0 && !bytes.is_empty() {
            // The other side waits for this, as it is dropped.
            let _ = self.socket.shutdown(Shutdown::Write);
        }
        Ok(count)
    }
}

impl Write for Stream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.socket.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.socket.flush()
    }
}

/// Closing with orders unread would reset the connection, and the host would lose the reports that
/// it has yet to read. So a game waits until the host has come to their end, or has gone.
impl Drop for Stream {
    fn drop(&mut self) {
        if self.is_the_games && self.socket.shutdown(Shutdown::Write).is_ok() {
            let _ = io::copy(&mut self.socket, &mut io::sink());
        }
    }
}
