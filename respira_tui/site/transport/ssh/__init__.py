"""Running commands over SSH, as the user's OpenSSH would."""
