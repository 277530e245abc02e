"""Admin lists that cost the same at any length: newest first, and paged by id."""

from typing import Any

from django.contrib import admin
from django.contrib.admin.views.main import ChangeList
from django.http import HttpRequest

MAX_COUNTED = 10_000  # rows: counting a million would take longer than the rest of the page
_BEFORE = "id__lt"


class LongChangeList(ChangeList):
    def get_results(self, request: HttpRequest) -> None:
        size = self.list_per_page
        ids = list(self.queryset.values_list("id", flat=True)[: MAX_COUNTED + 1])
        self.result_list = self.root_queryset.filter(id__in=ids[:size]).order_by("-id")
        self.result_count = min(len(ids), MAX_COUNTED)
        self.uncounted = len(ids) > MAX_COUNTED
        self.full_result_count = None
        self.show_admin_actions = True
        self.show_full_result_count = self.can_show_all = self.multi_page = False

        self.links = {}
        if _BEFORE in self.params:
            self.links["Newest"] = self.get_query_string(remove=[_BEFORE])
        if len(ids) > size:
            if self.uncounted:
                ids += reversed(self.queryset.reverse().values_list("id", flat=True)[: size + 1])
            self.links["Older"] = self.get_query_string({_BEFORE: ids[size - 1]})
            self.links["Oldest"] = self.get_query_string({_BEFORE: ids[-size - 1]})


class LongListAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    change_list_template = "admin/accounts/long_list.html"
    list_per_page = 25
    ordering = ["-id"]
    show_facets = admin.ShowFacets.NEVER
    sortable_by = ()

    def get_changelist(self, request: HttpRequest, **kwargs: Any) -> type[ChangeList]:
        return LongChangeList
