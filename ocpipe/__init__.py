"""Read oncology notes."""
