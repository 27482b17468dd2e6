-- MySQL's information_schema, in memory, listing only what clients may read.
ATTACH ':memory:' AS hubbub_server;
CREATE SCHEMA hubbub_server.hubbub_own;

CREATE TABLE hubbub_server.hubbub_own.columns (
    schema_name VARCHAR, table_name VARCHAR, is_view BOOLEAN, table_rows BIGINT,
    table_comment VARCHAR, column_name VARCHAR, position INTEGER, type VARCHAR,
    is_nullable BOOLEAN, comment VARCHAR
);
CREATE TABLE hubbub_server.hubbub_own.procedures (name VARCHAR, comment VARCHAR);

CREATE MACRO hubbub_server.hubbub_own.shown(name) AS
CASE name
    WHEN 'main' THEN coalesce(getvariable('main_shown_as'), name)
    WHEN 'hubbub_server' THEN 'information_schema'
    ELSE name
END;

CREATE VIEW hubbub_server.SCHEMATA AS
SELECT DISTINCT
    'def' AS CATALOG_NAME,
    hubbub_server.hubbub_own.shown(schema_name) AS SCHEMA_NAME,
    'utf8mb4' AS DEFAULT_CHARACTER_SET_NAME,
    'utf8mb4_0900_bin' AS DEFAULT_COLLATION_NAME,
    NULL::VARCHAR AS SQL_PATH
FROM hubbub_server.hubbub_own.columns;

CREATE VIEW hubbub_server.TABLES AS
SELECT
    'def' AS TABLE_CATALOG,
    hubbub_server.hubbub_own.shown(schema_name) AS TABLE_SCHEMA,
    table_name AS TABLE_NAME,
    CASE
        WHEN schema_name = 'hubbub_server' THEN 'SYSTEM VIEW'
        WHEN is_view THEN 'VIEW'
        ELSE 'BASE TABLE'
    END AS TABLE_TYPE,
    'DuckDB' AS ENGINE,
    10 AS VERSION,
    'Dynamic' AS ROW_FORMAT,
    table_rows AS TABLE_ROWS,
    0 AS AVG_ROW_LENGTH,
    0 AS DATA_LENGTH,
    0 AS MAX_DATA_LENGTH,
    0 AS INDEX_LENGTH,
    0 AS DATA_FREE,
    NULL::BIGINT AS AUTO_INCREMENT,
    NULL::TIMESTAMP AS CREATE_TIME,
    NULL::TIMESTAMP AS UPDATE_TIME,
    NULL::TIMESTAMP AS CHECK_TIME,
    'utf8mb4_0900_bin' AS TABLE_COLLATION,
    NULL::BIGINT AS CHECKSUM,
    '' AS CREATE_OPTIONS,
    table_comment AS TABLE_COMMENT
FROM hubbub_server.hubbub_own.columns
WHERE position = 1;

CREATE VIEW hubbub_server.VIEWS AS
SELECT TABLE_CATALOG, TABLE_SCHEMA, TABLE_NAME, '' AS VIEW_DEFINITION, 'NONE' AS CHECK_OPTION,
    'NO' AS IS_UPDATABLE, 'hubbub@%' AS DEFINER, 'DEFINER' AS SECURITY_TYPE
FROM hubbub_server.TABLES
WHERE TABLE_TYPE = 'VIEW';

CREATE VIEW hubbub_server.COLUMNS AS
SELECT
    'def' AS TABLE_CATALOG,
    hubbub_server.hubbub_own.shown(schema_name) AS TABLE_SCHEMA,
    table_name AS TABLE_NAME,
    column_name AS COLUMN_NAME,
    position AS ORDINAL_POSITION,
    NULL::VARCHAR AS COLUMN_DEFAULT,
    CASE WHEN is_nullable THEN 'YES' ELSE 'NO' END AS IS_NULLABLE,
    base AS DATA_TYPE,
    CASE base WHEN 'varchar' THEN size END AS CHARACTER_MAXIMUM_LENGTH,
    CASE base WHEN 'varchar' THEN 4 * size END AS CHARACTER_OCTET_LENGTH,
    CASE base
        WHEN 'decimal' THEN size
        WHEN 'tinyint' THEN 3
        WHEN 'int' THEN 10
        WHEN 'bigint' THEN 19
        WHEN 'double' THEN 22
    END AS NUMERIC_PRECISION,
    CASE WHEN base LIKE '%int' THEN 0 ELSE scale END AS NUMERIC_SCALE,
    CASE WHEN base LIKE '%time' THEN size END AS DATETIME_PRECISION,
    CASE base WHEN 'varchar' THEN 'utf8mb4' END AS CHARACTER_SET_NAME,
    CASE base WHEN 'varchar' THEN 'utf8mb4_0900_bin' END AS COLLATION_NAME,
    type AS COLUMN_TYPE,
    '' AS COLUMN_KEY,
    '' AS EXTRA,
    'select' AS PRIVILEGES,
    comment AS COLUMN_COMMENT,
    '' AS GENERATION_EXPRESSION
FROM (
    SELECT
        *,
        split_part(type, '(', 1) AS base,
        TRY_CAST(regexp_extract(type, '\d+') AS BIGINT) AS size,
        TRY_CAST(regexp_extract(type, ',(\d+)', 1) AS BIGINT) AS scale
    FROM hubbub_server.hubbub_own.columns
);

CREATE VIEW hubbub_server.ROUTINES AS
SELECT name AS SPECIFIC_NAME, 'def' AS ROUTINE_CATALOG,
    hubbub_server.hubbub_own.shown('main') AS ROUTINE_SCHEMA, name AS ROUTINE_NAME,
    'PROCEDURE' AS ROUTINE_TYPE, '' AS DATA_TYPE, 'SQL' AS ROUTINE_BODY, '' AS ROUTINE_DEFINITION,
    'hubbub@%' AS DEFINER, comment AS ROUTINE_COMMENT
FROM hubbub_server.hubbub_own.procedures;

CREATE VIEW hubbub_server.KEYWORDS AS
SELECT upper(keyword_name) AS WORD, CAST(keyword_category = 'reserved' AS INTEGER) AS RESERVED
FROM duckdb_keywords();

CREATE VIEW hubbub_server.CHARACTER_SETS AS
SELECT 'utf8mb4' AS CHARACTER_SET_NAME, 'utf8mb4_0900_bin' AS DEFAULT_COLLATE_NAME,
    'UTF-8 Unicode' AS DESCRIPTION, 4 AS MAXLEN;

CREATE VIEW hubbub_server.COLLATIONS AS
SELECT 'utf8mb4_0900_bin' AS COLLATION_NAME, 'utf8mb4' AS CHARACTER_SET_NAME, 309 AS ID,
    'Yes' AS IS_DEFAULT, 'Yes' AS IS_COMPILED, 1 AS SORTLEN
UNION ALL
-- The protocol names UTF-8 by this id, which Connector/NET looks up here.
SELECT 'utf8mb4_0900_ai_ci', 'utf8mb4', 255, '', '', 0
