"""Reports: the evidence that a lobby takes, how it is stored, and the admin's queue."""

from datetime import timedelta
from io import BytesIO

import pytest
from django.contrib.admin.models import LogEntry
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from PIL import Image

from accounts import pruning
from accounts.apps import site_catalog
from accounts.identity import merging, personal_data
from accounts.models import Player, Report, Switches
from accounts.moderation import reports
from engine.game import SentFile
from engine.lobby import Evidence, commands
from engine.scene import Canvas, Driver, SceneGame
from tests.accounts.factories import member, staff, superuser
from tests.engine.lobby.test_chat import party, say
from tests.lobbies.content.test_uploads import picture
from tests.lobbies.test_moderation import do
from tests.support.lobby import LobbyHarness
from tests.support.refusals import refused
from tests.support.tools import eventually

QUEUE = "/admin/accounts/report/"


def evidence(kind="line", content="rude", subject="bob", reporter="ann", key=None):
    return Evidence(kind, subject, reporter, "race", content, key or str(content))


@transaction.atomic
def stored(*all_evidence):
    reports.store(all_evidence)
    return Report.objects.latest("id")


def taken(harness):
    return [(each.kind, each.subject, each.content) for each in harness.evidence]


def test_the_evidence_is_the_lobbys_own_name_or_line_also_once_its_author_has_left():
    harness, ann, bob, _ = party()
    say(bob, "you smell")
    line = ann.chat[0]["id"]
    ann.send(commands.Mute(bob.id))
    bob.leave()
    ann.send(commands.Report(line=line))
    ann.send(commands.Report(player_id=bob.id))
    harness.show()
    who = "identity of Bob"
    assert taken(harness) == [("line", who, "you smell"), ("name", who, "Bob")]
    assert len(ann.heard("reported")) == 2


def test_nothing_is_reported_that_the_reporter_could_not_see_or_nobody_chose():
    harness, ann, bob = party("arena-teams", ("Ann", "Bob"))
    say(ann, "to my team", team=True)
    bot = next(each for each in ann.players if ann.players[each].get("bot"))
    wrong = [{"line": 1}, {"line": 9}, {"node": 1}, *({"player_id": n} for n in (bob.id, bot, 999))]
    for what in wrong:
        with refused("NOTHING_TO_REPORT"):
            bob.send(commands.Report(**what))
    ann.send(commands.Options(generated_names=True))
    with refused("NOTHING_TO_REPORT", "did not choose"):
        bob.send(commands.Report(player_id=ann.id))
    assert harness.evidence == []
    for what in {}, {"line": 1, "player_id": ann.id}:
        with refused("BAD_MESSAGE", "exactly one"):
            bob.send(commands.Report(**what))


def test_a_photo_is_reported_by_its_audience_alone_and_against_its_sender():
    harness = LobbyHarness("album", catalog=site_catalog())
    ann, bob, cy = map(harness.join, ("Ann", "Bob", "Cy"))
    harness.start()
    button, jpeg = next(it.id for it in bob.view.nodes if it.kind == "file"), picture()
    harness.apply(commands.SendFile(bob.token, SentFile(button, "", jpeg, "0" * 32)))
    harness.step()
    bob.leave()
    harness.restore()
    photo = next(each.id for each in ann.view.nodes if each.kind == "photo")
    with refused("NOTHING_TO_REPORT"):
        cy.send(commands.Report(node=photo))
    ann.send(commands.Report(node=photo))
    assert taken(harness) == [("photo", "identity of Bob", jpeg)]


class Gallery(SceneGame):
    """Each draws in secret, and a key shows everyone that player's drawing on one canvas."""

    name = "gallery"

    def on_start(self):
        self.own = {each: each.show(Canvas(artist=each)) for each in self.players}
        self.wall = self.show(Canvas(artist=self.players[2]))

    def on_key_down(self, player, key):
        self.wall.artist, self.wall.drawing = None, self.own[player].drawing


def test_a_drawing_is_reported_once_it_is_shown_and_against_whoever_drew_it():
    with Driver(Gallery) as driver:
        ann, bob, cy = map(driver.join, ("Ann", "Bob", "Cy"))
        driver.start()
        secret, wall = driver.game.own[bob.player], driver.game.wall
        bob.draw([(10, 10), (50, 50)])
        cy.draw([(20, 20)], on=wall)
        assert driver.match.picture(ann.id, secret.id) is None
        assert driver.match.picture(ann.id, wall.id).maker == cy.id
        bob.press("Space")
        driver.restart()
        shown = driver.match.picture(ann.id, wall.id)
        assert (shown.kind, shown.maker, shown.data) == ("drawing", bob.id, secret.drawing)


@pytest.mark.django_db
def test_reports_of_one_thing_fold_and_count_each_reporter_once_without_naming_any():
    stored(evidence(), evidence(), evidence(reporter="cy"), evidence(content="other"))
    stored(evidence(), evidence(subject="di"))
    rows = list(Report.objects.order_by("id"))
    assert [(it.text, len(it.reporters)) for it in rows] == [("rude", 2), ("other", 1), ("rude", 1)]
    assert len({each for row in rows for each in row.reporters}) == 4
    for ink in b"12", b"1234", b"123":
        drawing = stored(evidence("drawing", ink, key="one sheet"))
    assert (bytes(drawing.picture), Report.objects.count()) == (b"1234", 4)


@pytest.mark.django_db
def test_reports_follow_a_guest_into_an_account_and_go_with_it():
    ann = member("Ann")
    merging.merge(stored(evidence()).player, ann.player)
    assert [it["text"] for it in personal_data.export(ann.player)["reports"]] == ["rude"]
    late = evidence(subject=ann.player.identity)
    ann.user.delete()
    with transaction.atomic():
        reports.store([late, evidence()])
    assert not Report.objects.exists()


@pytest.mark.django_db
def test_reports_are_pruned_by_age_and_by_number(monkeypatch):
    monkeypatch.setattr(pruning, "MAX_REPORTS", 2)
    stored(*(evidence(content=text) for text in "abcd"))
    Report.objects.filter(text="d").update(created=timezone.now() - timedelta(days=31))
    pruning.prune()
    assert sorted(Report.objects.values_list("text", flat=True)) == ["b", "c"]


@pytest.mark.django_db
def test_the_queue_shows_evidence_as_text_in_as_many_queries_at_any_length():
    admin = superuser()
    photo = stored(evidence(content="<script>x</script>"), evidence("photo", picture((1280, 640))))
    admin.get(QUEUE)
    with CaptureQueriesContext(connection) as few:
        page = admin.get(QUEUE).text
    assert "&lt;script&gt;x" in page
    assert "<script>x" not in page
    served = admin.get(f"{QUEUE}{photo.pk}/picture")
    assert Image.open(BytesIO(served.content)).size == (640, 320)
    assert "sandbox" in served["Content-Security-Policy"]
    stored(*(evidence(subject=str(number)) for number in range(40)))
    with CaptureQueriesContext(connection) as many:
        assert "Older" in admin.get(QUEUE).text
    assert len(many) == len(few)
    assert "Reports (42)" in admin.get("/admin/").text


@pytest.mark.django_db
@pytest.mark.parametrize("is_account", [False, True])
def test_an_admin_bans_renames_and_dismisses(is_account):
    admin, who = superuser(), member("Rudy").player.identity if is_account else "a guest"
    name = stored(evidence("name", "Rudy", who))
    first, second, _ = (stored(evidence(content=text, subject=who)) for text in "abc")
    for _ in range(2):
        assert admin.post(f"{QUEUE}{first.pk}/dismiss/?kind=line").url == f"{QUEUE}?kind=line"
    admin.post(f"{QUEUE}{second.pk}/ban/", {"reason": "Rude", "length": 24})
    assert (name.player.ban.reason, [*Report.objects.all()]) == ("Rude", [name])
    assert "they have now" in admin.post(f"{QUEUE}{name.pk}/rename/", {"name": "Rudy"}).text
    admin.post(f"{QUEUE}{name.pk}/rename/", {"name": "Calm Otter"})
    player = Player.objects.get(identity=who)
    assert (player.name, bool(player.renamed_on), Report.objects.count()) == ("Calm Otter", True, 0)
    assert LogEntry.objects.count() == 4
    assert "Rudy" not in str(list(LogEntry.objects.values()))


@pytest.mark.django_db
def test_each_action_needs_its_permission():
    report = stored(evidence("photo", picture()))
    assert staff("Nobody").get(f"{QUEUE}{report.pk}/picture").status_code == 403
    reader, helper = staff("Re", "view_report"), staff("Mo", "view_report", "delete_report")
    assert ("Dismiss<" in reader.get(QUEUE).text, "Ban<" in helper.get(QUEUE).text) == (False,) * 2
    for who, action in (reader, "dismiss"), (helper, "ban"), (helper, "rename"):
        assert who.post(f"{QUEUE}{report.pk}/{action}/").status_code == 403
    assert helper.get(f"{QUEUE}{report.pk}/dismiss/").status_code == 405
    helper.post(QUEUE, {"action": "dismiss_chosen", "_selected_action": [report.pk]})
    assert not Report.objects.exists()


@pytest.mark.django_db(transaction=True)
async def test_through_sockets_the_admin_opens_public_chat_and_reports_arrive_limited(in_process):
    ann, bob = in_process.connect(session="a" * 32), in_process.connect()
    await ann.join("Ann")
    await bob.join("Bob", code=ann.code)
    bob.say("too soon")
    refusal = await bob.event("error")
    assert (refusal["reason"], refusal["text"]) == ("CHAT_OFF", "too soon")
    await do(Switches(public_chat=True).save)
    await bob.until(lambda: bob.lobby["chat"])
    bob.say("you smell")
    await ann.until(lambda: ann.chat)
    for _ in range(11):
        ann.send("report", line=ann.chat[0]["id"], text="a lie")
    assert (await ann.event("error"))["reason"] == "RATE_LIMITED"
    await ann.event("reported")
    rows = Report.objects.filter(player__name="Bob").values_list("text", flat=True)
    assert await eventually(lambda: do(list, rows.all())) == ["you smell"]


@pytest.mark.django_db(transaction=True)
async def test_every_line_of_a_flood_is_sent_or_handed_back_and_the_socket_stays(in_process):
    await (ann := in_process.connect()).create("Ann")
    for number in range(60):
        ann.say(str(number))

    def answered():
        refused = (each["text"] for each in ann.events if each["type"] == "error")
        return sorted(map(int, [*refused, *(line["text"] for line in ann.chat)]))

    await ann.until(lambda: answered() == list(range(60)))
    assert ([line["text"] for line in ann.chat][:5], ann.seated) == (list("01234"), True)
