-- Staging took the month to come first wherever it could, but these files have the day first.
UPDATE hubbub_staged
SET created_at = make_date(year(created_at), day(created_at), month(created_at)) + created_at::TIME
WHERE written_time IS NOT NULL AND day(created_at) <= 12 AND file IN (SELECT unnest($files));
