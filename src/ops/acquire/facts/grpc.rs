//! gRPC calls over HTTP/2, without TLS or compression.

use std::io;

use bytes::{BufMut, Bytes, BytesMut};
use h2::RecvStream;
use h2::client::SendRequest;
use tokio::io::{AsyncRead, AsyncWrite};

use super::process::Endpoint;

/// A message starts with a byte that says whether it is compressed, and four of length.
const PREFIX_BYTES: usize = 5;
const WINDOW_BYTES: u32 = 1 << 24;
/// More of an answer is read but not kept. Only a schema, which we have already, is this long.
const MAX_ANSWER_BYTES: usize = 1 << 24;

#[derive(Clone)]
pub struct Channel(SendRequest<Bytes>);

impl Channel {
    pub async fn connect(endpoint: &Endpoint) -> io::Result<Self> {
        match endpoint {
            #[cfg(unix)]
            Endpoint::Unix(path) => Self::over(tokio::net::UnixStream::connect(path).await?).await,
            #[cfg(not(unix))]
            Endpoint::Unix(_) => Err(io::ErrorKind::Unsupported.into()),
            Endpoint::Tcp(address) => {
                let stream = tokio::net::TcpStream::connect(address).await?;
                stream.set_nodelay(true)?;
                Self::over(stream).await
            }
        }
    }

    async fn over(stream: impl AsyncRead + AsyncWrite + Send + Unpin + 'static) -> io::Result<Self> {
        let mut builder = h2::client::Builder::new();
        builder.initial_window_size(WINDOW_BYTES).initial_connection_window_size(WINDOW_BYTES);
        let (sender, connection) = builder.handshake(stream).await.map_err(io::Error::other)?;
        tokio::spawn(connection);
        Ok(Self(sender))
    }

    /// The answer's message, or `None` if the server refused the call. An error means that the connection is lost.
    pub async fn call(self, method: String, message: Vec<u8>) -> Result<Option<Bytes>, h2::Error> {
        let request = http::Request::post(format!("http://localhost/{method}"))
            .header("content-type", "application/grpc")
            .header("te", "trailers")
            .body(())
            .expect("the methods are constants");
        let mut framed = BytesMut::with_capacity(PREFIX_BYTES + message.len());
        framed.put_u8(0);
        framed.put_u32(message.len() as u32);
        framed.put_slice(&message);

        let (response, mut stream) = self.0.ready().await?.send_request(request, false)?;
        stream.send_data(framed.freeze(), true)?;
        let body = read(response.await?.into_body()).await?;
        Ok((PREFIX_BYTES..MAX_ANSWER_BYTES).contains(&body.len()).then(|| body.slice(PREFIX_BYTES..)))
    }
}

async fn read(mut stream: RecvStream) -> Result<Bytes, h2::Error> {
    let mut body = BytesMut::new();
    while let Some(chunk) = stream.data().await.transpose()? {
        stream.flow_control().release_capacity(chunk.len())?;
        if body.len() < MAX_ANSWER_BYTES {
            body.put(chunk);
        }
    }
    Ok(body.freeze())
}
