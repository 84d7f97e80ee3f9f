"""Packages that have storage but no screens, so that tasks can be set up and judged on them."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from magnet.emulator.sim.storage import Storage


@dataclass(frozen=True)
class Screenless:
    """`databases` has each file's tables, by its path in the package's private folder."""

    package: str
    databases: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    folders: tuple[str, ...] = ()

    def install(self, storage: Storage) -> None:
        """Create whatever is missing."""
        for folder in (f"/data/data/{self.package}", *self.folders):
            storage.path(folder).mkdir(parents=True, exist_ok=True)
        for file, tables in self.databases.items():
            schema = "".join(_table(name, columns) for name, columns in tables.items())
            with storage.database(f"/data/data/{self.package}/{file}", f"BEGIN;{schema}COMMIT;"):
                pass


def _table(name: str, columns: str) -> str:
    """A column that begins with `*` numbers the rows."""
    declared = (
        f"{column[1:]} INTEGER PRIMARY KEY" if column.startswith("*") else f'"{column}"'
        for column in columns.split()
    )
    return f"CREATE TABLE IF NOT EXISTS {name} ({', '.join(declared)});"


_RECIPES = """*recipeId title description imageName servings preparationTime source ingredients
    directions favorite"""
_TASKS = """*_id remoteId parent order title notes importance created modified dueDate hideUntil
    completed deleted recurrence repeat_from estimatedSeconds elapsedSeconds timerStart
    notificationFlags lastNotified calendarUri collapsed read_only"""
_TRACKS = """*_id uuid name description category activity_type icon starttime starttime_offset
    stoptime totaltime movingtime numpoints totaldistance avgspeed avgmovingspeed maxspeed
    minelevation maxelevation elevationgain elevationloss"""
_MARKERS = """marker_id title marker_description marker_lat marker_lon marker_color marker_active
    marker_added marker_visited marker_disabled marker_selected marker_next_key
    marker_map_object_name group_key group_name"""
_ITEM = "id parent_id title user_created_time user_updated_time"
_SYNCED = """created_time updated_time encryption_applied encryption_cipher_text master_key_id
    is_shared share_id user_data"""
_NOTE = "body source_url latitude longitude altitude is_todo todo_due todo_completed"
_NOTEBOOKS = {
    "folders": f"{_ITEM} {_SYNCED} icon",
    "notes": f"""{_ITEM} {_SYNCED} {_NOTE} author order markup_language source source_application
        application_data is_conflict conflict_original_id""",
    "notes_normalized": f"{_ITEM} {_NOTE}",
}

MUSIC_PLAYER = Screenless(
    "code.name.monkey.retromusic",
    {
        "databases/playlist.db": {
            "PlaylistEntity": "*playlist_id playlist_name",
            "SongEntity": "*song_key playlist_creator_id title duration",
        },
        "databases/music_playback_state.db": {"playing_queue": "title"},
    },
)
SCREENLESS = (
    MUSIC_PLAYER,
    Screenless("com.android.chrome"),
    Screenless(
        "com.dimowner.audiorecorder",
        folders=("/sdcard/Android/data/com.dimowner.audiorecorder/files/Music/records",),
    ),
    Screenless("com.flauschcode.broccoli", {"databases/broccoli": {"recipes": _RECIPES}}),
    Screenless("com.google.android.documentsui"),
    Screenless("com.simplemobiletools.draw.pro"),
    Screenless("com.simplemobiletools.gallery.pro"),
    Screenless("de.dennisguse.opentracks", {"databases/database.db": {"tracks": _TRACKS}}),
    Screenless("net.cozic.joplin", {"databases/joplin.sqlite": _NOTEBOOKS}),
    Screenless(
        "net.osmand",
        {"databases/map_markers_db": {"map_markers": _MARKERS}},
        ("/sdcard/Android/data/net.osmand/files/tracks",),
    ),
    Screenless("org.tasks", {"databases/database": {"tasks": _TASKS}}),
    Screenless(
        "org.videolan.vlc",
        {
            "app_db/vlc_media.db": {
                "Media": "*id_media filename",
                "Playlist": "*id_playlist name",
                "PlaylistMediaRelation": "playlist_id media_id position",
            }
        },
        ("/sdcard/VLCVideos",),
    ),
)
