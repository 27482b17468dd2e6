"""Where a database's meaning comes from: the shipped vectors, or the encoder that it has chosen."""
