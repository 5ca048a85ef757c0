import subprocess

_CERTIFICATE = """openssl req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=localhost
    -addext subjectAltName=DNS:localhost -keyout privkey.pem -out fullchain.pem"""


def certify_localhost(folder):
    """Gives the files of a new certificate and of its key."""
    subprocess.run(_CERTIFICATE.split(), cwd=folder, check=True, capture_output=True)
    return folder / "fullchain.pem", folder / "privkey.pem"
