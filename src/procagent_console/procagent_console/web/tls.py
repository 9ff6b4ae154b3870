"""The console's certificate: the user's own, or one that this device signs for itself."""

import datetime
import hashlib
import ipaddress
import socket
import ssl
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from procagent_runtime.errors import InputError
from procagent_runtime.host.paths import cache_dir
from procagent_runtime.models.profiles import ConsoleSettings

from .address import Address

VALID = datetime.timedelta(days=800)  # Apple's devices refuse more than 825
DAY = datetime.timedelta(days=1)


@dataclass(frozen=True)
class Identity:
    """The PEM files of a certificate and its key, which may be one file."""

    certificate: Path
    key: Path

    def context(self) -> ssl.SSLContext:
        """The server's TLS context. Raises InputError if the files are unusable."""
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        try:
            context.load_cert_chain(self.certificate, self.key, password="")
        except OSError as error:
            cause = (
                "they must be a matching PEM pair with no password"
                if isinstance(error, ssl.SSLError)
                else error.strerror
            )
            raise InputError(
                f"cannot use the certificate {self.certificate} with the key {self.key}: {cause}"
            ) from None
        return context

    @property
    def fingerprint(self) -> str:
        return _read(self.certificate).fingerprint(hashes.SHA256()).hex(":").upper()


def identity_for(address: Address, settings: ConsoleSettings) -> Identity | None:
    """The certificate to serve with, made if need be. None for plain HTTP, which only loopback gets."""
    if settings.certificate:
        return Identity(Path(settings.certificate), Path(settings.key or settings.certificate))
    if address.is_loopback:
        return None
    # Kept, so that a phone has to accept it only once.
    hosts = address.hosts()
    path = cache_dir() / "console" / f"{hashlib.sha256(repr(hosts).encode()).hexdigest()[:12]}.pem"
    try:
        if not _is_valid(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as private:
                private.write(_self_signed(hosts))
            Path(private.name).replace(path)
    except OSError as error:
        raise InputError(f"cannot keep the console's certificate in {path.parent}: {error.strerror}") from None
    return Identity(path, path)


def _read(path: Path) -> x509.Certificate:
    return x509.load_pem_x509_certificate(path.read_bytes())


def _is_valid(path: Path) -> bool:
    try:
        return _read(path).not_valid_after_utc > datetime.datetime.now(datetime.timezone.utc) + 30 * DAY
    except (FileNotFoundError, ValueError):
        return False


def _self_signed(hosts: Sequence[str]) -> bytes:
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.datetime.now(datetime.timezone.utc)
    name = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, f"ProcAgent on {socket.gethostname()}"[:64])])
    addresses = [x509.IPAddress(ipaddress.ip_address(host)) for host in hosts]
    certificate = (
        x509.CertificateBuilder()
        .subject_name(name)
        .issuer_name(name)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(now - DAY)
        .not_valid_after(now + VALID)
        .add_extension(x509.SubjectAlternativeName(addresses), critical=False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem, plain = serialization.Encoding.PEM, serialization.NoEncryption()
    return certificate.public_bytes(pem) + key.private_bytes(pem, serialization.PrivateFormat.PKCS8, plain)
