import pytest

UTC = "2020-03-14 19:54:00"
ID = 1234567890123456789  # Holds the time 2020-03-02 19:54:56 UTC.


def timed(*times, header="id\tdate\ttext"):
    return "\n".join([header, *(f"{n}\t{time}\thi" for n, time in enumerate(times))])


SPELLINGS = [
    "2020-03-14 19:54",
    "2020-03-14T19:54:00Z",
    "2020-03-14T19:54Z",
    "2020-03-14T19:54:00.000000000Z",
    "2020-03-15T01:24:00+05:30",
    "2020-03-14T14:54:00.000-0500",
    "2020-03-14 11:54:00 -0800",
    "2020-03-14 20:54:00 +01:00",
    "2020-03-14 19:54:00 UTC",
    "2020-03-14 7:54 PM",
    "2020-03-15 03:54:00 GMT+8",
    "2020/3/14 19:54",
    "Sat Mar 14 19:54:00 +0000 2020",
    "Sat Mar 14 12:54:00 -0700 2020",
    "Sat Mar 14 12:54:00 PDT 2020",
    "Sat, 14 Mar 2020 19:54:00 GMT",
    "Sat Mar 14 2020 20:54:00 GMT+0100 (Central European Time)",
    "Saturday, March 14th, 2020 at 7:54 p.m.",
    "7:54 PM - 14 Mar 2020",
    "Mar 14, 2020 · 7:54 PM UTC",
    "14-Mar-20 19:54",
    "14/03/2020 19:54",
    "14.03.2020 19:54:00",
    "3/14/20 7:54 PM",
    "2020年3月14日 19:54",
    "2020年03月14日 星期六 下午7时54分",
    "14 mars 2020 à 19:54",
    "14. März 2020 um 19:54",
    "14 de marzo de 2020 19:54",
    "2020년 3월 14일 19:54",
    "2020-03-14 19:54 来自网页",
    "20200314195400",
    "1584215640",
    "1584215640.0",
    "1584215640000",
    "1584215640000.0",
    "1584215640000000",
    "1584215640000000000",
    "1.58421564E+09",
    "1.58421564e+12",
    "43904.8291666667",
]


@pytest.mark.parametrize("zone", ["UTC", "America/New_York"])
def test_usual_spellings_whatever_the_machine_s_zone(bring, zone):
    bring.con.execute(f"SET GLOBAL TimeZone = '{zone}'")
    paths = [
        bring.write(f"{n}.tsv", timed(time).replace("hi", time)) for n, time in enumerate(SPELLINGS)
    ]
    bring.call(paths)
    assert dict(bring.rows("text, created_at::VARCHAR")) == dict.fromkeys(SPELLINGS, UTC)


def test_midnight_and_noon(bring):
    bring(timed("3/14/2020 12:05 AM", "3/14/2020 12:05 PM"))
    assert bring.column("hour(created_at)") == [0, 12]


@pytest.mark.parametrize(
    "time",
    [
        "yesterday",
        "5分钟前",
        "2020-02-30",
        "2020-03-14 25:00",
        "1.58E+09",
        "0001-01-01",
        "19:54",
        "",
        "infinity",
    ],
)
def test_a_time_that_cannot_be_read_rejects_its_record(bring, time):
    assert bring(timed(UTC, time)) == (1, 0, 1)
    ((position, reason, record),) = bring.rows("position, reason, record", "import_rejects")
    assert (position, "time" in reason, '"text":"hi"' in record) == (2, True, True)


def test_day_and_month_either_way_are_asked_about(bring):
    content = timed("01/02/2020 10:00", "03/02/2020 10:00")
    message = bring.refusal(content)
    assert "'01/02/2020 10:00'" in message
    assert "date_format := '%d/%m/%Y'" in message
    bring(content, date_format="%d/%m/%Y")
    assert bring.column("created_at::VARCHAR") == ["2020-02-01 10:00:00", "2020-02-03 10:00:00"]


def test_one_date_settles_its_own_file_only(bring):
    bring(timed(*["01/02/2020"] * 700, "13/02/2020"))
    assert set(bring.column("month(created_at)")) == {2}
    bring.write("both/a.tsv", timed("13/02/2020"))
    assert "b.tsv" in bring.refusal(timed("01/02/2020"), "both/b.tsv")


def test_day_first_and_month_first_in_one_file(bring):
    assert "date_format :=" in bring.refusal(timed("13/02/2020", "02/14/2020"))


def test_ids_settle_day_month_and_zone(bring):
    bring(f"id,date,text\n{ID},02/03/2020 14:54,hi")
    assert bring.column("created_at::VARCHAR") == ["2020-03-02 19:54:00"]


def test_weibo_ids_reveal_beijing_time(bring):
    bring(f"id,date,text\n{(1584215640 - 515483463 << 22) + 1},2020-03-15 03:54,你好")
    assert bring.column("created_at::VARCHAR") == [UTC]


@pytest.mark.parametrize("time", ["03月15日 03:54", "03-15 03:54"])
def test_missing_year_is_asked_for(bring, time):
    content = timed(time, header="微博id\t发布时间\t微博正文")
    assert "year :=" in bring.refusal(content)
    bring(content, year=2020)
    assert bring.column("created_at::VARCHAR") == [UTC]


def test_times_as_weibo_s_pages_show_them_come_from_the_ids(bring):
    ids = [(1584215640 + 60 * n - 515483463 << 22) + 1 for n in range(4)]
    times = ["03月15日 03:54", "03月15日 03:55 转赞人数超过10", "今天03:56", "3分钟前"]
    rows = "".join(f"{id},好{id},{time}\n" for id, time in zip(ids, times, strict=True))
    assert bring("mid,content,time\n" + rows) == (4, 0, 0)
    assert bring.column("created_at::VARCHAR") == [f"2020-03-14 19:{n}:00" for n in range(54, 58)]
    assert "year :=" in bring.refusal(f"mid,content,time\n{ids[0]},好,07月01日 10:00")


def test_a_parent_s_id_gives_its_comments_no_time(bring):
    assert "created_at :=" in bring.refusal(f"id,text\n{ID},a\n{ID},b")


def test_timezone_moves_local_times_only(bring):
    bring(timed("2020-03-14 15:54", "2020-01-14 14:54", UTC + "Z"), timezone="America/New_York")
    assert bring.column("hour(created_at)") == [19, 19, 19]
    assert "timezone" in bring.refusal(timed(UTC), timezone="Mars")


def test_unclear_zone_is_asked_about(bring):
    content = timed("2020-03-15 03:54:00 CST")
    assert "timezone :=" in bring.refusal(content)
    bring(content, timezone="Asia/Shanghai")
    assert bring.column("created_at::VARCHAR") == [UTC]


def test_any_format_can_be_stated(bring):
    content = timed("2020_074_19h54")
    assert "date_format :=" in bring.refusal(content)
    assert "not a date format" in bring.refusal(content, date_format="DD/MM")
    assert "not a date format" in bring.refusal(content, date_format="%Q")
    bring(content, date_format="%Y_%j_%Hh%M")
    assert bring.column("created_at::VARCHAR") == [UTC]


def test_time_comes_from_a_twitter_id_but_from_no_other(bring):
    assert bring(f"id,text\n'{ID}',a\n4478000000000123,b\n7,c\n1.23457E+18,d") == (1, 0, 3)
    assert bring.rows() == [(str(ID), "2020-03-02 19:54:56", "a")]


@pytest.mark.parametrize(
    ("other", "counts"), [("2020-03-02", (2, 0, 0)), ("2022-01-01", (1, 0, 1))]
)
def test_a_gap_is_filled_from_the_id_only_if_the_file_s_ids_hold_its_times(bring, other, counts):
    assert bring(f"id,date,text\n{ID},{other},a\n{ID + 2},,b") == counts


@pytest.mark.parametrize(
    ("last", "first_day"), [("1/13/2020 9:05", "2020-01-02"), ("13/1/2020 9:05", "2020-02-01")]
)
def test_the_last_row_settles_day_and_month_for_all(bring, last, first_day):
    early = "id,date,text\n" + "".join(f"{n},1/2/2020 9:05,a\n" for n in range(600))
    assert "could be" in bring.refusal(early)
    assert "others the month" in bring.refusal(f"{early}x,1/14/2020 9:05,a\ny,14/1/2020 9:05,a")
    assert bring(f"{early}x,{last},a\n") == (601, 0, 0)
    assert set(bring.column("created_at::VARCHAR")) == {
        f"{first_day} 09:05:00",
        "2020-01-13 09:05:00",
    }


@pytest.mark.parametrize("broken", ["3/14/2020 9:5", "3/14/2500 9:05"])
def test_a_broken_time_among_us_dates_is_rejected(bring, broken):
    assert bring(f"id,text,date\n1,a,3/14/2020 9:05\n2,b,{broken}\n") == (1, 0, 1)
    assert bring.column("reason", "import_rejects") == [f"unreadable time: {broken}"]
