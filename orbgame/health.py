"""/health: the cluster's counts, or 503 with the reason why nobody could play."""

from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache

from engine.lobby import commands
from engine.phrases import Phrase
from lobbies import directory
from lobbies.database import OUTAGE, describe_outage
from lobbies.models import Worker
from lobbies.transport import control


@never_cache
def health(request: HttpRequest) -> JsonResponse:
    try:
        totals = directory.totals()
        workers = dict(Worker.objects.alive().values_list("id", "draining"))
        mismatch = directory.version_mismatch()
        # A worker that cannot write loses its lease, but can still say why.
        asked = list(workers or Worker.objects.values_list("id", flat=True))
    except OUTAGE as error:
        return _unwell(describe_outage(error))
    if mismatch:
        return _unwell("Some workers run another version of Orbgame. Stop the older processes.")
    refusals = [reply.refusal for reply in control.ask_workers(asked, commands.Inspect())]
    if causes := [cause for reason, cause in filter(None, refusals) if reason != "TRY_AGAIN"]:
        return _unwell(causes[0])
    if not workers:
        return _unwell("No worker is running. Start one with `orbgame runlobbies`.")
    if all(workers.values()) and not totals["lobbies"]:
        return _unwell("Every worker is draining. Undrain one in the admin, or start another.")
    if all(refusals):
        return _unwell("No worker answers over the channel layer. Is Redis running?")
    return JsonResponse(totals)


def _unwell(cause: str | Phrase) -> JsonResponse:
    return JsonResponse({"error": str(cause)}, status=503)
