INSERT INTO main.import_files VALUES ($path, 0, 0, 0, $failure, make_timestamp(epoch_us(now())))
