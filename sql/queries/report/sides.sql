SELECT side, min(created_at), max(created_at) FROM report_posts GROUP BY side
