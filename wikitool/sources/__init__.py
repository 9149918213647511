"""Operations on sources."""
