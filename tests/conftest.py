import asyncio
import os

import pytest
from hypothesis import HealthCheck, settings
from playwright.async_api import async_playwright, expect

from lobbies.kernel_cache import fill_kernel_cache
from orbgame.client import Client
from tests.support import chromium
from tests.support.catalogues import languages  # noqa: F401
from tests.support.in_process import in_process  # noqa: F401
from tests.support.services import Postgres, Redis
from tests.support.site import Site
from tests.support.tools import KERNEL_CACHE, PATIENCE, ROOT

os.environ["NUMBA_CACHE_DIR"] = str(KERNEL_CACHE)
os.environ["NUMBA_BOUNDSCHECK"] = "1"  # in every test, and in the servers that they start
expect.set_options(timeout=PATIENCE * 1000)
settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=50,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_setupnodes():
    """Fill the kernels' cache before parallel test processes start, or each would compile."""
    fill_kernel_cache()


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    """The longest go first, so that none runs alone at the end.

    Browsers' files alternate with servers' by name, since the first compute and the second wait.
    """

    def turn(item):
        folders = item.path.relative_to(ROOT).parts
        return ("cluster" not in folders, item.path.name) if "e2e" in folders else (2, "")

    items.sort(key=turn)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"CI allows no skip: {report.longrepr[2]}"
    if report.failed:
        for name in ("server", "site", "cluster"):
            if log := getattr(getattr(item, "funcargs", {}).get(name), "log", None):
                report.sections.append((f"log of {name}", log[-6000:]))
    return report


@pytest.fixture(scope="session")
def template(tmp_path_factory):
    return Site(tmp_path_factory.mktemp("template")).prepare()


@pytest.fixture(scope="session")
def new_site(tmp_path_factory, template):
    """`new_site(**env)` is for a fixture that outlasts a test, and which must close it."""
    return lambda **env: Site(tmp_path_factory.mktemp("site"), template, **env)


@pytest.fixture
def site(tmp_path, template):
    """An Orbgame of this test's own, with nothing running yet: call `site.serve()`."""
    site = Site(tmp_path, template)
    yield site
    site.close()


@pytest.fixture(scope="session")
def server(new_site):
    """An embedded server that tests share. Quick play on it may meet another test's players."""
    site = new_site(ORBGAME_CLIENTS_PER_ADDRESS=5000)
    yield site.serve()
    site.close()


@pytest.fixture(scope="session")
def postgres():
    postgres = Postgres()
    yield postgres
    postgres.remove()


@pytest.fixture(scope="session")
def migrated_database(new_site, postgres):
    new_site(DATABASE_URL=(url := postgres.new_database())).run("migrate").check_returncode()
    return url


@pytest.fixture
def redis():
    redis = Redis()
    yield redis
    redis.stop()


@pytest.fixture
def cluster(site, postgres, migrated_database, redis):
    """A `site` on PostgreSQL and Redis: call `.serve("--no-worker")` and `.worker()`."""
    site.env |= {
        "DATABASE_URL": postgres.new_database(copy_of=migrated_database),
        "REDIS_URL": redis.url,
        "ORBGAME_SECRET_KEY": "shared by the processes of one test",
    }
    yield site
    site.close()


@pytest.fixture
async def connect():
    """`await connect(server)` gives a connected Python client, which leaves when the test ends."""
    clients = []

    async def connect(server, **options):
        clients.append(client := Client(server.url, **options))
        return await client.connect()

    yield connect
    await asyncio.gather(*(client.__aexit__() for client in clients))


@pytest.fixture(scope="session")
def chromium_address(tmp_path_factory):
    with chromium.launch(tmp_path_factory.mktemp("chromium")) as address:
        yield address


@pytest.fixture
async def browser(chromium_address):
    """A connection to the shared Chromium. Closing it closes the pages that this test opened."""
    async with async_playwright() as playwright:
        browser = await playwright.chromium.connect(chromium_address)
        yield browser
        await browser.close()


@pytest.fixture
async def open_page(browser):
    """`await open_page(url, **PHONE)`. The test fails if a page is left with `problems`."""
    pages = []

    async def open_page(url=None, **options):
        pages.append(page := await chromium.open_page(browser, **options))
        await page.add_init_script(chromium.SLOW_DISPLAY)
        if url:
            await page.goto(url)
        return page

    yield open_page
    assert [problem for page in pages for problem in page.problems] == []
