import gc
import weakref

from lobbies.database import DatabaseThread


async def test_what_a_query_was_given_is_freed_without_the_cycle_collector():
    database, checkpoint = DatabaseThread("test"), {"large"}
    kept = weakref.ref(checkpoint)
    gc.disable()
    try:
        assert await database.run(len, checkpoint) == 1
        await database.run(len, ())  # by now the thread has let go of the first job
        del checkpoint
        assert kept() is None
    finally:
        gc.enable()
        database.close()
