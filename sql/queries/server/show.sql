-- One table macro for each SHOW statement, with MySQL's column names.
CREATE MACRO hubbub_server.show_databases(db) AS TABLE
SELECT SCHEMA_NAME AS "Database" FROM hubbub_server.SCHEMATA ORDER BY ALL;

CREATE MACRO hubbub_server.show_full_tables(db) AS TABLE
SELECT TABLE_NAME, TABLE_TYPE AS Table_type
FROM hubbub_server.TABLES
WHERE TABLE_SCHEMA = hubbub_server.hubbub_own.shown(db)
ORDER BY ALL;

CREATE MACRO hubbub_server.show_tables(db) AS TABLE
SELECT TABLE_NAME FROM hubbub_server.show_full_tables(db);

CREATE MACRO hubbub_server.show_table_status(db) AS TABLE
SELECT TABLE_NAME AS "Name", ENGINE AS Engine, VERSION AS "Version", ROW_FORMAT AS Row_format,
    TABLE_ROWS AS "Rows", AVG_ROW_LENGTH AS Avg_row_length, DATA_LENGTH AS Data_length,
    MAX_DATA_LENGTH AS Max_data_length, INDEX_LENGTH AS Index_length, DATA_FREE AS Data_free,
    AUTO_INCREMENT AS Auto_increment, CREATE_TIME AS Create_time, UPDATE_TIME AS Update_time,
    CHECK_TIME AS Check_time, TABLE_COLLATION AS "Collation", CHECKSUM AS Checksum,
    CREATE_OPTIONS AS Create_options, TABLE_COMMENT AS "Comment"
FROM hubbub_server.TABLES
WHERE TABLE_SCHEMA = hubbub_server.hubbub_own.shown(db)
ORDER BY TABLE_NAME;

CREATE MACRO hubbub_server.show_full_columns(db, relation) AS TABLE
SELECT COLUMN_NAME AS Field, COLUMN_TYPE AS "Type", COLLATION_NAME AS "Collation",
    IS_NULLABLE AS "Null", COLUMN_KEY AS "Key", COLUMN_DEFAULT AS "Default", EXTRA AS Extra,
    PRIVILEGES AS "Privileges", COLUMN_COMMENT AS "Comment"
FROM hubbub_server.COLUMNS
WHERE TABLE_SCHEMA = hubbub_server.hubbub_own.shown(db) AND lower(TABLE_NAME) = lower(relation)
ORDER BY ORDINAL_POSITION;

CREATE MACRO hubbub_server.show_columns(db, relation) AS TABLE
SELECT * EXCLUDE ("Collation", "Privileges", "Comment")
FROM hubbub_server.show_full_columns(db, relation);

CREATE MACRO hubbub_server.hubbub_own.backticked(name) AS '`' || replace(name, '`', '``') || '`';

CREATE MACRO hubbub_server.hubbub_own.quoted(text) AS
'''' || replace(replace(replace(text, '\', '\\'), '''', ''''''), chr(10), '\n') || '''';

-- SQLAlchemy reads columns from this text. A view is shown as a table too.
CREATE MACRO hubbub_server.show_create_table(db, relation) AS TABLE
SELECT
    table_name AS "Table",
    format(
        E'CREATE TABLE {} (\n{}\n) ENGINE=DuckDB DEFAULT CHARSET=utf8mb4{}',
        hubbub_server.hubbub_own.backticked(table_name),
        string_agg(
            concat_ws(
                ' ',
                ' ',
                hubbub_server.hubbub_own.backticked(column_name),
                type,
                CASE WHEN is_nullable THEN 'DEFAULT NULL' ELSE 'NOT NULL' END,
                'COMMENT ' || hubbub_server.hubbub_own.quoted(nullif(comment, ''))
            ),
            E',\n' ORDER BY position
        ),
        coalesce(' COMMENT=' || hubbub_server.hubbub_own.quoted(nullif(table_comment, '')), '')
    ) AS "Create Table"
FROM hubbub_server.hubbub_own.columns
WHERE schema_name = db AND lower(table_name) = lower(relation)
GROUP BY table_name, table_comment;

CREATE MACRO hubbub_server.show_procedure_status(db) AS TABLE
SELECT ROUTINE_SCHEMA AS "Db", ROUTINE_NAME AS "Name", ROUTINE_TYPE AS "Type", DEFINER AS "Definer",
    ROUTINE_COMMENT AS "Comment"
FROM hubbub_server.ROUTINES
ORDER BY ROUTINE_NAME;

CREATE MACRO hubbub_server.show_charset(db) AS TABLE
SELECT CHARACTER_SET_NAME AS Charset, DESCRIPTION AS Description,
    DEFAULT_COLLATE_NAME AS "Default collation", MAXLEN AS Maxlen
FROM hubbub_server.CHARACTER_SETS;

CREATE MACRO hubbub_server.show_collation(db) AS TABLE
FROM hubbub_server.COLLATIONS AS c("Collation", Charset, Id, "Default", Compiled, Sortlen);

CREATE MACRO hubbub_server.show_engines(db) AS TABLE
SELECT 'DuckDB' AS Engine, 'DEFAULT' AS Support, '' AS "Comment", 'NO' AS Transactions, 'NO' AS XA,
    'NO' AS Savepoints;

CREATE MACRO hubbub_server.show_grants(db) AS TABLE
SELECT 'GRANT SELECT, EXECUTE ON *.* TO `hubbub`@`%`' AS "Grants for hubbub@%";

-- These have no rows.
CREATE MACRO hubbub_server.show_function_status(db) AS TABLE
FROM hubbub_server.show_procedure_status(db) LIMIT 0;

CREATE MACRO hubbub_server.show_index(db, relation) AS TABLE
SELECT '' AS "Table", 0 AS Non_unique, '' AS Key_name, 0 AS Seq_in_index, '' AS Column_name,
    '' AS "Collation", 0 AS Cardinality, 0 AS Sub_part, '' AS Packed, '' AS "Null",
    '' AS Index_type, '' AS "Comment"
LIMIT 0;

CREATE MACRO hubbub_server.show_status(db) AS TABLE
SELECT '' AS Variable_name, '' AS "Value" LIMIT 0;

CREATE MACRO hubbub_server.show_triggers(db) AS TABLE
SELECT '' AS "Trigger", '' AS Event, '' AS "Table", '' AS "Statement", '' AS Timing LIMIT 0;

CREATE MACRO hubbub_server.show_warnings(db) AS TABLE
SELECT '' AS "Level", 0 AS Code, '' AS Message LIMIT 0;

CREATE MACRO hubbub_server.show_errors(db) AS TABLE
FROM hubbub_server.show_warnings(db)
