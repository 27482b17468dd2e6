DESCRIBE SELECT {expression} FROM {relation}
