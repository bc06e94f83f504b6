"""Failures that only a real socket shows, for the sync and the async client."""

import asyncio
import contextlib
import datetime
import socket
import ssl
import threading

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

import bothy


@pytest.fixture(params=["sync", "async"])
def append(request):
    """Makes one attempt at a write."""

    async def append_async(url, content, **options):
        async with bothy.AsyncClient(url, "token", **options) as client:
            await client.repo("acme").append("log.md", content)

    def append(url, content="x", **options):
        options.setdefault("patience", 0)
        if request.param == "async":
            return asyncio.run(append_async(url, content, **options))
        with bothy.Client(url, "token", **options) as client:
            client.repo("acme").append("log.md", content)

    return append


@contextlib.contextmanager
def serving(handle):
    """Handles one connection on loopback, and gives the port."""

    def serve():
        with contextlib.suppress(OSError), listener.accept()[0] as connection:
            handle(connection)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=serve, daemon=True).start()
        yield listener.getsockname()[1]


@pytest.fixture
def tls(tmp_path):
    """A server's TLS settings, with a self-signed certificate for localhost in tmp_path/localhost.pem."""
    key, name, now = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=localhost"), datetime.datetime.now(datetime.timezone.utc)
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - datetime.timedelta(1), now + datetime.timedelta(1))
    certificate = builder.add_extension(x509.SubjectAlternativeName([x509.DNSName("localhost")]), False).sign(key, hashes.SHA256())
    pem = serialization.Encoding.PEM
    (tmp_path / "localhost.pem").write_bytes(certificate.public_bytes(pem) + key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()))
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "localhost.pem")
    return context


def test_a_server_that_stays_silent_leaves_a_write_in_doubt(append):
    with serving(lambda connection: connection.makefile("rb").read()) as port, pytest.raises(bothy.OutcomeUnknownError, match="stalled"):
        append(f"http://127.0.0.1:{port}", stall_timeout=1)


def test_a_refusal_that_comes_before_the_whole_body_is_read(append):
    def refuse(connection):
        connection.recv(1024)
        connection.sendall(b"HTTP/1.1 413 Too Large\r\nContent-Length: 0\r\n\r\n")
        connection.shutdown(socket.SHUT_WR)
        connection.makefile("rb").read()

    with serving(refuse) as port, pytest.raises(bothy.TooLargeError, match="proxy"):
        append(f"http://127.0.0.1:{port}", "x" * (8 << 20))


def test_an_untrusted_certificate_is_not_retried(append, tls):
    with serving(lambda connection: tls.wrap_socket(connection, server_side=True)) as port, pytest.raises(bothy.UnreachableError, match="certificate"):
        append(f"https://localhost:{port}", patience=30)


def test_a_tls_connection_that_breaks_leaves_a_write_in_doubt(append, tls, tmp_path, monkeypatch):
    def garble(connection):
        with connection.dup() as plain, tls.wrap_socket(connection, server_side=True) as secure:
            secure.recv(1024)
            plain.sendall(b"\x17\x03\x03\x00\x20" + bytes(32))
            plain.makefile("rb").read()

    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "localhost.pem"))
    with serving(garble) as port, pytest.raises(bothy.OutcomeUnknownError):
        append(f"https://localhost:{port}")


def test_a_server_on_this_machine_is_reached_without_the_proxy(admin, monkeypatch):
    with serving(lambda connection: None) as port:
        monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{port}")
        monkeypatch.setenv("no_proxy", "")
        assert bothy.Client(patience=0).me().user.name == "admin"
