from tests.support.tools import need_node

OLDEST = {"safari_ios": 15.4, "safari": 15.4, "chrome": 108, "chrome_android": 108, "firefox": 125}


def test_the_only_built_ins_that_the_oldest_browsers_lack_are_those_tested_for_before_use(run_js):
    need_node("typescript", "@mdn/browser-compat-data")
    guarded = {"userActivation", "hasBeenActive", "wakeLock", "request", "release"}
    guarded |= {"getCoalescedEvents"}
    assert set(run_js("compat", "newerThan", OLDEST)) == guarded
