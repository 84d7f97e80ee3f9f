from collections import Counter

import pytest

from magnet.memory import Memory, Workflow
from magnet.memory.lexicon.files import languages
from magnet.memory.lexicon.grammar import Grammar
from magnet.policies.goals.context import Context
from magnet.policies.goals.tasks import tasks_of
from magnet.policies.goals.word_roles import read

# A wording, the goals that mean the same, and those that only look as if they did.
WORDINGS = {
    "开启免打扰模式": ("把勿扰打开|開一下勿擾模式", "关掉勿扰|勿扰开着吗|先不开勿扰"),
    "关闭WLAN": ("把无线网关了", "断开无线网|无线网关了没"),
    "调高音量": ("把声音调大一点", "把声音调小一点|修改音量"),
    "删除消息": ("把这条信息删掉", "删除最后一条消息|删除上一条消息|撤回消息|彻底删除消息"),
    "删除三月的照片": ("把三月的相片删了", "删除三月之后的照片|删除三月以前的照片"),
    "删除上午的日程": ("删掉上午的日程安排", "删除中午的日程|删除下午的日程"),
    "查看上个月的账单": ("看看上月的帐单", "看下个月的账单|查看这个月的账单"),
    "播放上一首": ("切到上一首", "切歌|播放一首"),
    "添加会议": ("建个会议", "加入会议|开会"),
    "修改闹钟": ("把闹铃改一下", "定个闹钟|设置一个闹钟"),
    "切换账号": ("换个账号", "编辑账号|修改账号"),
    "打开发票": ("点开发票", "开发票"),
    "发送视频": ("发一段视频", "发布视频|转发视频|上传视频"),
    "Increase the volume": ("Turn the volume up|Crank up the volume", "Turn down the volume"),
    "Restart the phone": ("Reboot my smartphone", "Reset the phone|I can't reboot the phone"),
    "Empty the trash": ("Empty out the recycle bin", "Don't forget to empty the trash"),
    "Aktiviere den Dunkelmodus": ("Mach den Nachtmodus an", "Mach den Nachtmodus aus"),
    "Activa el modo oscuro": ("Enciende el tema oscuro", "No olvides activar el modo oscuro"),
    "Supprime l'alarme": ("Efface le réveil", "Ne supprime pas le réveil"),
    "Exclua a conversa": ("Deleta o bate-papo", "Não deleta o bate-papo"),
    "アラームを削除して": ("目覚ましを消してください", "目覚ましを消さないで"),
    "알람을 삭제해 줘": ("알람을 지워 주세요", "알람을 삭제할까"),
}


@pytest.fixture(scope="module")
def memory(tmp_path_factory):
    with Memory(tmp_path_factory.mktemp("vocabulary")) as memory:
        with memory.writing("test") as writer:
            for number, wording in enumerate(WORDINGS):
                source = f'def task{number}() -> None:\n    """{wording}\n    """\n    back()\n'
                writer.add_version(Workflow(id=f"w{number}", source=source, standing="vouched"))
        yield memory


@pytest.mark.parametrize("wording", WORDINGS)
def test_a_synonym_fits_and_a_neighbour_does_not(memory, wording):
    def fitted(goal):
        return [ways[0].pattern for ways in tasks_of(memory, goal, Context.of(goal))]

    same, others = (goals.split("|") for goals in WORDINGS[wording])
    assert [goal for goal in same if fitted(goal) != [(wording,)]] == []
    assert [goal for goal in others if fitted(goal)] == []


@pytest.mark.parametrize("code", languages())
def test_every_synonym_is_read_as_its_one_key(code):
    """A key that holds one of its own synonyms would grow each time that it is read."""

    def are_alike(*phrases):
        ours, theirs = (read(phrase, Grammar(code)) for phrase in phrases)
        pairs = zip(ours, theirs, strict=False)
        return len(ours) == len(theirs) and all(a.senses & b.senses for a, b in pairs)

    entries = languages()[code].entries("synonyms")
    assert [phrase for phrase, count in Counter(p for p, _ in entries).items() if count > 1] == []
    assert [(p, key) for p, key in entries if "*" not in p and not are_alike(p, key)] == []
