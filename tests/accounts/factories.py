"""People, scorecards and an independent sum of results, for the tests of accounts."""

import itertools
from collections import Counter, defaultdict

from django.contrib.auth.models import Permission
from django.test import Client
from django.utils import timezone

from accounts.identity.admission import admit, note_accepted
from accounts.models import BoardTotal, Player, Result, Total, User
from accounts.results import periods
from accounts.results.ratings import Rating
from accounts.results.storing import store
from engine import lobby
from engine.lobby import outcome

PASSWORD = "seven purple orbs"
ADDRESS = "203.0.113.7"
BOT = ""
_keys = itertools.count()


class Person(Client):
    """A browser. It has opened a page, so it has a session."""

    def __init__(self, address=ADDRESS):
        super().__init__(REMOTE_ADDR=address)
        self.address = address
        self.get("/profile")

    def join(self, name="Guest"):
        """As if a lobby had accepted them."""
        who = admit(self.session.session_key, self.address, name)
        person = lobby.Person(who.name, who.identity, address=self.address, look=who.look)
        note_accepted(person, lobby.Membership(1, who.name, name is None, None, "race", {}, 1, 1))
        return who

    @property
    def identity(self):
        return self.join(None).identity

    @property
    def player(self):
        return Player.objects.get(identity=self.identity)

    def sign_up(self, name, **more):
        return self.post("/accounts/signup/", {"username": name, "password1": PASSWORD, **more})

    def sign_in(self, name, password=PASSWORD, **more):
        return self.post("/accounts/login/", {"login": name, "password": password, **more})

    def read(self, url):
        response = self.get(url)
        assert response.status_code == 200, url
        return response.text


def guest(name, address=ADDRESS):
    person = Person(address)
    person.join(name)
    return person


def member(name, address=ADDRESS, **fields):
    person = Person(address)
    person.user = User.objects.create_user(name, password=PASSWORD, **fields)
    person.force_login(person.user)
    return person


def staff(name, *permissions):
    person = member(name, is_staff=True)
    person.user.user_permissions.set(Permission.objects.filter(codename__in=permissions))
    return person


def superuser():
    return member("Boss", is_staff=True, is_superuser=True)


def scorecard(*seats, **changes):
    """A finished ranked race. Each seat is (who, score, other fields), best first."""
    results = []
    for place, (who, score, *more) in enumerate(seats, 1):
        identity = getattr(who, "identity", who)
        fields = {"player": place, "place": place, "won": place == 1, "orbs": score, "seconds": 30}
        fields |= {"identity": identity, "name": identity or "Robo", "bot": who == BOT}
        results.append(outcome.Result(score=score, **fields | dict(*more)))
    facts = {
        "key": f"key{next(_keys)}",
        "mode": "race",
        "public": True,
        "ranked": True,
        "rated": True,
    }
    facts |= {"lobby": 1, "match": 1, "per_life": False, "outcome": "finished", "seconds": 30}
    return outcome.Scorecard(results=results, **facts | changes)


def life(who, score, number=0, **fields):
    seat = (who, score, {"life": number, "deaths": 1, "won": False, **fields})
    arena = {"mode": "arena", "per_life": True, "endless": True, "rated": False}
    return scorecard(seat, key="endless", outcome="playing", **arena)


def play(*seats, **changes):
    played = scorecard(*seats, **changes)
    store([played])
    return played


def totals(who, mode="race", period=periods.EVERYTHING):
    identity = getattr(who, "identity", who)
    return Total.objects.filter(player__identity=identity, mode=mode, period=period).first()


def board(reader=None, **query):
    return (reader or Client()).get("/leaderboard.json", query).json()


def listed(**query):
    return [(row["rank"], row["name"], row["value"]) for row in board(**query)["rows"]]


def assert_totals_are_the_sum_of_results():
    today = timezone.localdate()
    columns = ("wins", "orbs", "kills", "deaths", "milliseconds", "rated", "skill", "certainty")
    shown = {"everything", "all", periods.day_of(today), periods.week_of(today)}
    sums, best, values = defaultdict(Counter), {}, defaultdict(list)
    for result in Result.objects.exclude(player=None).filter(voided=False, duplicate=False):
        ranked = {"all", periods.day_of(result.day), periods.week_of(result.day)}
        for period in ({"everything"} | (ranked if result.ranked else set())) & shown:
            key = (result.player_id, result.mode, period)
            sums[key].update({column: getattr(result, column) for column in columns}, games=1)
            if result.uncontested and period != "everything":
                sums[key]["wins"] -= result.wins
            for name, value in (result.board_values or {}).items():
                values[*key, name].append(value)
            highest = result.peak or result.score
            best[key] = max(best.get(key, highest), highest)
    expected = {}
    for key, summed in sums.items():
        ever = sums[(*key[:2], "everything")]
        rating = Rating(ever["skill"], ever["certainty"]).shown if summed["rated"] else None
        expected[key] = {**summed, "best": best[key], "rating": rating}
    rows = Total.objects.filter(period__in=shown)
    rows = rows.values("player", "mode", "period", "games", "best", "rating", *columns)
    assert {(r.pop("player"), r.pop("mode"), r.pop("period")): r for r in rows} == expected
    rows = BoardTotal.objects.filter(period__in=shown)
    stored = {(it.player_id, it.mode, it.period, it.board): (it.games, it.value) for it in rows}
    kinds = {"highest": max, "lowest": min, "sum": sum}
    assert stored == {key: (len(it), kinds[key[3].split()[0]](it)) for key, it in values.items()}
