"""Operations on sources."""

PUBLIC_MODULES = "formats gitignore inputs leaks quotes reader sections texts units"
