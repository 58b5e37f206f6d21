"""State the version, which the wheel, the bundle and the window all read here."""

VERSION = "2.0.0"
