SELECT aspect, bin, count(*) AS tweets FROM report_evidence GROUP BY ALL ORDER BY ALL
