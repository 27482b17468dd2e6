SELECT {cells}, NULL::VARCHAR AS raw, NULL::VARCHAR AS fault FROM {relation} AS given({names})
