FROM ({records}) LIMIT $size
