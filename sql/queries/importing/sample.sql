FROM ({records}) LIMIT $size OFFSET $skip
