"""The admin's pages for finding and deleting clubs."""

from typing import Any

from django.contrib import admin
from django.db.models import Count, OuterRef, QuerySet, Subquery
from django.http import HttpRequest

from games.clubs import services
from games.clubs.queries import members_of
from games.models import Challenge, Club, Membership
from games.web.admin import ReadOnlyAdmin


@admin.register(Club)
class ClubAdmin(ReadOnlyAdmin[Club]):
    """Finds and deletes clubs. It leaves out the invite link, which would let the reader join."""

    list_display = ["name", "host", "size", "created_at"]
    search_fields = ["name__mentions", "memberships__player__user__folded_username__has_name"]
    search_help_text = "By its name, or a member's."
    ordering = ["-pk"]
    fields = readonly_fields = ("uuid", "created_at", "host", "members")
    view_on_site = False  # to an admin too, its page is a 404

    def get_queryset(self, request: HttpRequest) -> QuerySet[Club]:
        members = Membership.objects.filter(club=OuterRef("pk"))
        return (
            super()
            .get_queryset(request)
            .filter(deleted_at=None)
            .annotate(
                host_name=Subquery(members.filter(is_host=True).values("player__user__username")),
                member_count=Subquery(members.values("club").annotate(n=Count("*")).values("n")),
            )
        )

    @admin.display(ordering="host_name")
    def host(self, club: Any) -> str | None:
        return club.host_name or None

    @admin.display(description="members", ordering="member_count")
    def size(self, club: Any) -> int:
        return club.member_count or 0

    def members(self, club: Club) -> str:
        return ", ".join(str(member.name) for member in members_of(club))

    def has_delete_permission(self, request: HttpRequest, obj: Club | None = None) -> bool:
        return request.user.has_perm("games.delete_club")

    def get_deleted_objects(
        self, objs: Any, request: HttpRequest
    ) -> tuple[list[Any], dict[str, int], set[str], list[str]]:
        challenges = Challenge.objects.filter(club__in=[club.pk for club in objs]).count()
        return (
            [str(club) for club in objs],
            {"clubs": len(objs), "challenges": challenges},
            set(),
            [],
        )

    def delete_model(self, request: HttpRequest, obj: Club) -> None:
        services.delete_unchecked(obj)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Club]) -> None:
        for club in queryset:
            services.delete_unchecked(club)
