"""SQLAlchemy, the mariadb command-line client and JDBC against the real server."""

import os
import shutil
import subprocess
from datetime import datetime
from pathlib import Path

import pandas as pd
import pytest
import sqlalchemy as sa

DRIVER = Path("/usr/share/java/mariadb-java-client.jar")

needs_mariadb = pytest.mark.skipif(
    not shutil.which("mariadb"), reason="the mariadb client is not installed (mariadb-client)"
)


@pytest.fixture
def engine(server):
    url = f"mysql+pymysql://hubbub@127.0.0.1:{server.port}/main"
    engine = sa.create_engine(url, connect_args={"password": server.password.encode()})
    yield engine
    engine.dispose()


@pytest.mark.filterwarnings("error")
def test_sqlalchemy_reflects_every_table_and_view(engine):
    metadata = sa.MetaData()
    metadata.reflect(engine, views=True)
    assert {"tweets", "recent", "entity_keywords", "hubbub_runs"} <= set(metadata.tables)
    kinds = metadata.tables["kinds"]
    assert [type(column.type).__name__ for column in kinds.columns] == (
        """TINYINT INTEGER BIGINT DECIMAL DOUBLE DOUBLE DECIMAL DATE TIME DATETIME
        DATETIME VARCHAR LONGBLOB VARCHAR""".split()  # noqa: SIM905
    )
    assert (kinds.comment, kinds.c.flag.comment) == ("One of each", "It's \\ a switch")
    inspector = sa.inspect(engine)
    assert inspector.get_table_names("sales") == ["regions"]
    assert "recent" in inspector.get_view_names()
    assert not inspector.has_table("nowhere")


def test_sqlalchemy_and_pandas_query(engine):
    tweets = sa.Table("tweets", sa.MetaData(), autoload_with=engine)
    query = (
        sa.select(tweets.c.id, sa.func.count().label("n"))
        .where(tweets.c.text.contains("火箭") | tweets.c.text.startswith("It's"))
        .where(tweets.c.created_at < datetime(2014, 1, 1))
        .group_by(tweets.c.id)
        .order_by(tweets.c.id)
        .offset(1)
    )
    assert pd.read_sql(query, engine).to_dict("records") == [{"id": 2, "n": 1}]
    with engine.begin() as connection:
        call = sa.text("CALL define_entity(:name, [:keyword], exclude := ['x'])")
        assert connection.execute(call, {"name": "O'Neil", "keyword": "a"}).scalar() == "o'neil"


def mariadb(server, sql, *options):
    command = ["mariadb", "--no-defaults", "-h127.0.0.1", f"-P{server.port}", "-uhubbub", *options]
    return subprocess.run(
        command,
        input=sql,
        env={"PATH": os.environ["PATH"], "MYSQL_PWD": server.password},
        capture_output=True,
        encoding="utf-8",
    )


@needs_mariadb
def test_mariadb_client(server):
    done = mariadb(
        server,
        """
        SHOW TABLES LIKE 'tweet_';
        USE sales
        FROM regions;
        USE main
        SELECT text FROM tweets ORDER BY id;
        CALL define_entity('Acme', ['火箭']);
        DELETE FROM tweets;
        """,
        "--skip-column-names",
    )
    assert done.stdout.splitlines() == [
        "tweets",
        "north",
        "It's the new Acme rocket 🚀",
        "今天的火箭很好 acme",
        "NULL",
        'acme\t["火箭"]\t[]',
    ]
    assert "ERROR 1227 (42000) at line 8: DELETE is not allowed" in done.stderr


@needs_mariadb
def test_mariadb_client_over_tls(serve, certificate):
    server = serve(**certificate)
    verified = [f"--ssl-ca={certificate['certificate']}", "--ssl-verify-server-cert"]
    assert mariadb(server, "SELECT 1 AS one", *verified).stdout == "one\n1\n"
    assert "requires TLS" in mariadb(server, "SELECT 1", "--skip-ssl").stderr


@pytest.fixture(scope="module")
def java(tmp_path_factory):
    if not (shutil.which("javac") and DRIVER.exists()):
        pytest.skip("a JDK or the JDBC driver is not installed (default-jdk, libmariadb-java)")
    classes = tmp_path_factory.mktemp("classes")
    source = Path(__file__).with_name("JdbcClient.java")
    subprocess.run(["javac", "-encoding", "UTF-8", "-d", classes, source], check=True)
    return ["java", "-Duser.timezone=UTC", "-cp", f"{DRIVER}{os.pathsep}{classes}", "JdbcClient"]


@pytest.mark.parametrize("prepared_on_server", ["false", "true"])
def test_jdbc(server, java, prepared_on_server):
    url = f"jdbc:mariadb://127.0.0.1:{server.port}/main?useServerPrepStmts={prepared_on_server}"
    command = [*java, url, server.password.encode().hex()]
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    found = dict(line.split("=", 1) for line in done.stdout.splitlines())
    assert {"tweets", "kinds", "hubbub_runs"} <= set(found.pop("tables").split(","))
    echoed = "0.1, -12.50, 2013-03-05 01:02:03.000004, 2013-03-05, null, true, 01:02:03]"
    assert found == {
        "product": "MySQL",
        "catalogs": "information_schema,main,sales",
        "views": "recent",
        "columns": "id,created_at,text",
        "types": "-5,93,12",  # BIGINT, TIMESTAMP and VARCHAR in java.sql.Types.
        "remark": "It's \\ a switch",
        "procedures": "define_entity",
        "keys": "",
        "row1": "true|-5|9007199254740993|18446744073709551615|0.1|0.1|1E-8|2013-03-05|01:02:03|"
        "2013-03-05 01:02:03.000004|2013-03-05 00:00:00.0|武汉 🚀 'q' \\|00ff|[\"武\", null]",
        "row2": "|".join(["null"] * 14),
        "limited": "1,2",
        "echo-3": f"[true, ?, 8, {echoed}",
        "echo4": f"[true, ?, 1, {echoed}",
        "defined": "acme",
        "refused": "1227 42000",
        "cancelled": "1317",
    }
