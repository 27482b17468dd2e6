SELECT number, post, copies, mood FROM report_entries WHERE least_size <= $size ORDER BY number, post
