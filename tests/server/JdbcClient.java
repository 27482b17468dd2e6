import java.math.BigDecimal;
import java.sql.*;
import java.util.*;

/** Uses the server as a Java BI tool does, and prints one "key=value" line for each finding. */
public class JdbcClient {
    static final String AWKWARD = "it's \\ \"?\" 武汉 🚀'); DROP TABLE tweets; -- ";

    public static void main(String[] arguments) throws Exception {
        String password = new String(HexFormat.of().parseHex(arguments[1]), "UTF-8");
        try (Connection connection = DriverManager.getConnection(arguments[0], "hubbub", password)) {
            describe(connection.getMetaData(), connection.getCatalog());
            read(connection);
            bind(connection);
            call(connection);
            cancel(connection);
        }
    }

    static void describe(DatabaseMetaData meta, String catalog) throws SQLException {
        print("product", meta.getDatabaseProductName());
        print("catalogs", column(meta.getCatalogs(), "TABLE_CAT"));
        print("tables", column(meta.getTables(catalog, null, "%", new String[] {"TABLE"}), "TABLE_NAME"));
        print("views", column(meta.getTables(catalog, null, "rec%", new String[] {"VIEW"}), "TABLE_NAME"));
        print("columns", column(meta.getColumns(catalog, null, "tweets", "%"), "COLUMN_NAME"));
        print("types", column(meta.getColumns(catalog, null, "tweets", "%"), "DATA_TYPE"));
        print("remark", column(meta.getColumns(catalog, null, "kinds", "flag"), "REMARKS"));
        print("procedures", column(meta.getProcedures(catalog, null, "define%"), "PROCEDURE_NAME"));
        print("keys", column(meta.getPrimaryKeys(catalog, null, "tweets"), "COLUMN_NAME")
            + column(meta.getImportedKeys(catalog, null, "tweets"), "FK_NAME")
            + column(meta.getExportedKeys(catalog, null, "tweets"), "FK_NAME")
            + column(meta.getIndexInfo(catalog, null, "tweets", false, true), "INDEX_NAME"));
    }

    static void read(Connection connection) throws SQLException {
        ResultSet rows = connection.prepareStatement("SELECT * FROM `kinds`").executeQuery();
        while (rows.next()) {
            List<String> values = new ArrayList<>();
            for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
                Object value = rows.getObject(i);
                values.add(value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : "" + value);
            }
            print("row" + rows.getRow(), String.join("|", values));
        }
        Statement limited = connection.createStatement();
        limited.setMaxRows(2);
        print("limited", column(limited.executeQuery("SELECT id FROM tweets ORDER BY id"), "id"));
    }

    static void bind(Connection connection) throws SQLException {
        PreparedStatement echo = connection.prepareStatement("SELECT ?, '?', 5-?, ?, ?, ?, ?, ?, ?, ? LIMIT ?, ?");
        for (int number : new int[] {-3, 4}) {
            echo.setString(1, AWKWARD);
            echo.setInt(2, number);
            echo.setDouble(3, 0.1);
            echo.setBigDecimal(4, new BigDecimal("-12.50"));
            echo.setTimestamp(5, Timestamp.valueOf("2013-03-05 01:02:03.000004"));
            echo.setDate(6, java.sql.Date.valueOf("2013-03-05"));
            echo.setNull(7, Types.VARCHAR);
            echo.setCharacterStream(8, new java.io.StringReader(AWKWARD));
            echo.setTime(9, Time.valueOf("01:02:03"));
            echo.setInt(10, 0);
            echo.setInt(11, 1);
            ResultSet row = echo.executeQuery();
            row.next();
            print("echo" + number, List.of(
                AWKWARD.equals(row.getString(1)), row.getString(2), row.getInt(3), row.getDouble(4),
                row.getBigDecimal(5), row.getTimestamp(6), row.getDate(7), "" + row.getString(8),
                AWKWARD.equals(row.getString(9)), row.getTime(10)));
        }
    }

    static void call(Connection connection) throws SQLException {
        PreparedStatement define = connection.prepareStatement("CALL define_entity(?, [?], exclude := [?])");
        define.setString(1, "Acme");
        define.setString(2, "火箭");
        define.setString(3, "it's");
        print("defined", column(define.executeQuery(), "entity"));
        try {
            PreparedStatement drop = connection.prepareStatement("CALL drop_results(?)");
            drop.setString(1, "acme");
            drop.execute();
        } catch (SQLException error) {
            print("refused", error.getErrorCode() + " " + error.getSQLState());
        }
    }

    static void cancel(Connection connection) throws Exception {
        Statement endless = connection.createStatement();
        Timer timer = new Timer(true);
        timer.schedule(new TimerTask() {
            public void run() {
                try {
                    endless.cancel();
                } catch (SQLException error) {
                    throw new RuntimeException(error);
                }
            }
        }, 200, 1000);
        try {
            endless.execute("SELECT sum(range) FROM range(1000000000000000)");
        } catch (SQLException error) {
            print("cancelled", error.getErrorCode());
        }
        timer.cancel();
    }

    static String column(ResultSet rows, String name) throws SQLException {
        List<String> values = new ArrayList<>();
        while (rows.next()) {
            values.add(rows.getString(name));
        }
        return String.join(",", values);
    }

    static void print(String key, Object value) {
        System.out.writeBytes((key + "=" + value + "\n").getBytes(java.nio.charset.StandardCharsets.UTF_8));
    }
}
