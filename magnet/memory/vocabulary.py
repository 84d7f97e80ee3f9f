"""The words that Android interfaces have in common.

A sentence model knows what a label is about, but not what it does: it puts "Save" as near to
"Cancel" as to "Done". Each entry here names a concept, then lists the ways to say it.
"""

# What a control does. Labels with different commands are different controls.
COMMANDS = {
    "save": "save, done, ok, okay, apply, confirm, finish, submit, accept, yes, store, keep, "
    "got it, agree, save changes, apply changes, keep changes, 保存, 完成, 确定, 确认, 提交, 好的",
    "cancel": "cancel, dismiss, close, abort, not now, no thanks, never mind, later, skip, "
    "close drawer, close navigation drawer, "
    "取消, 关闭, 跳过",
    "back": "back, go back, previous, prev, navigate up, return, 返回, 向上导航, 转到上一层级",
    "next": "next, continue, proceed, 下一步, 继续",
    "add": "add, new, create, compose, insert, plus, 添加, 新建, 创建, 新增",
    "edit": "edit, modify, change, update, 编辑, 修改, 更改",
    "rename": "rename, re name, change name, edit name, retitle, 重命名",
    "delete": "delete, remove, erase, trash, bin, move to trash, move to bin, throw away, "
    "删除, 移除",
    "discard": "discard, discard changes, abandon, don t save, 放弃, 舍弃, 不保存",
    "reset": "reset, clear, wipe, 重置, 清除, 清空",
    "search": "search, find, look up, lookup, look for, 搜索, 查找",
    "more": "more, more options, more actions, overflow, options, menu, actions, 更多, 更多选项",
    "drawer": "drawer, navigation drawer, open navigation, open navigation drawer, hamburger",
    "share": "share, 分享, 共享",
    "send": "send, post, publish, 发送, 发布",
    "pay": "pay, buy, purchase, checkout, subscribe, 支付, 付款, 购买",
    "dial": "call, dial, 拨打, 呼叫",
    "copy": "copy, duplicate, clone, 复制",
    "move": "move, relocate, 移动",
    "paste": "paste, 粘贴",
    "cut": "cut, 剪切",
    "archive": "archive, 归档",
    "print": "print, 打印",
    "sort": "sort, sort by, order by, arrange, 排序",
    "filter": "filter, 筛选",
    "refresh": "refresh, reload, 刷新",
    "undo": "undo, 撤销",
    "redo": "redo, 重做",
    "start": "start, begin, play, record, resume, 开始, 播放",
    "stop": "stop, end, 停止, 结束",
    "pause": "pause, 暂停",
    "allow": "allow, grant, permit, 允许",
    "deny": "deny, decline, reject, block, 拒绝",
    "login": "log in, login, sign in, 登录",
    "logout": "log out, logout, sign out, 退出登录",
    "register": "register, sign up, 注册",
    "quit": "quit, exit, 退出",
    "uninstall": "uninstall, 卸载",
}

# Commands that one control may swap in a redesign, though they are not the same word.
KIN = (
    "save add",
    "save edit",
    "save next",
    "save send",
    "save allow",
    "cancel back",
    "cancel deny",
    "edit rename",
    "more drawer",
    "delete reset",
    "delete discard",
    "add start",
    "pause stop",
)

# A label that gains one of these does something that the old one did not.
WEIGHTY = "delete discard reset pay send logout uninstall all not"

# Controls that lead to others. A function that has moved behind one is not that control.
DOORS = "more drawer back"

# Words for a dialog's answers, which mean nothing without its question.
ANSWERS = "ok, okay, yes, no, confirm, cancel, continue, 确定, 确认, 取消, 是, 否"

# Controls that nearly every screen has.
FURNITURE = "back more drawer search save cancel"

# Symbols that stand for a word when they are the whole label.
SYMBOLS = {"+": "add", "✓": "save", "✔": "save", "×": "cancel", "✕": "cancel", "⋮": "more"}

_DAYS = "monday tuesday wednesday thursday friday saturday sunday"
_MONTHS = "january february march april may june july august september october november december"

# What a control is about. Concepts of one group are alternatives to each other.
ALTERNATIVES = (
    {
        "name": "name, title, subject, heading, 名称, 标题, 姓名",
        "firstname": "first name, given name, forename, firstname, 名字",
        "lastname": "last name, family name, surname, lastname, second name, 姓氏, 姓",
        "middlename": "middle name, 中间名",
        "nickname": "nickname, alias, 昵称",
        "username": "username, user name, 用户名",
        "password": "password, passcode, passphrase, 密码",
        "phone": "phone, telephone, tel, mobile, cell, phone number, mobile number, "
        "telephone number, cell number, contact number, mobile phone, 电话, 手机号, 电话号码",
        "email": "email, e mail, mail, email address, e mail address, 邮箱, 电子邮件",
        "company": "company, organisation, organization, employer, workplace, company name, "
        "organisation name, organization name, business name, 公司, 单位, 公司名称",
    },
    {
        "wifi": "wifi, wi fi, wlan, wireless lan, wireless network, 无线网络, 无线局域网",
        "bluetooth": "bluetooth, bt, 蓝牙",
        "airplane": "airplane, aeroplane, flight, airplane mode, aeroplane mode, flight mode, "
        "飞行模式",
        "cellular": "cellular, mobile data, cellular data, mobile network, 移动数据, 移动网络",
        "hotspot": "hotspot, tethering, 热点",
        "nfc": "nfc",
        "vpn": "vpn",
    },
    {
        "settings": "settings, preferences, configuration, configure, setup, 设置",
        "help": "help, support, faq, 帮助",
        "about": "about, 关于",
    },
    {
        "display": "display, screen, 显示, 屏幕",
        "sound": "sound, audio, volume, 声音, 音量",
        "battery": "battery, power, 电池",
        "storage": "storage, 存储",
        "network": "network, internet, connections, connectivity, 网络",
        "apps": "apps, applications, 应用",
    },
    {"on": "on, enable, enabled, activate, 开启, 启用", "off": "off, disable, disabled, 停用"},
    {
        "light": "light, light theme, light mode, 浅色",
        "dark": "dark, night, dark theme, dark mode, night mode, 深色, 夜间",
    },
    {"show": "show, unhide, reveal", "hide": "hide, 隐藏"},
    {"import": "import, 导入", "export": "export, 导出"},
    {"upload": "upload, 上传", "download": "download, 下载"},
    {"backup": "backup, back up, 备份", "restore": "restore, 恢复"},
    {"lock": "lock, 锁定", "unlock": "unlock, 解锁"},
    {"connect": "connect", "disconnect": "disconnect"},
    {"increase": "increase, increment, raise", "decrease": "decrease, decrement, lower"},
    {"up": "up", "down": "down", "left": "left", "right": "right"},
    {"first": "first", "last": "last"},
    {"min": "min, minimum", "max": "max, maximum"},
    {"ascending": "ascending", "descending": "descending"},
    {"hourly": "hourly", "daily": "daily", "weekly": "weekly", "monthly": "monthly"},
    {day: f"{day}, {day[:3]}" for day in _DAYS.split()},
    {month: f"{month}, {month[:3]}" for month in _MONTHS.split()},
    {"today": "today, 今天", "tomorrow": "tomorrow, 明天", "yesterday": "yesterday, 昨天"},
    {"am": "am, 上午", "pm": "pm, 下午"},
    {"date": "date, day, 日期", "time": "time, 时间"},
    {"photo": "photo, picture, image, 照片, 图片", "video": "video, movie, 视频"},
    {
        "folder": "folder, directory, 文件夹",
        "document": "file, document, doc, note, memo, 文件, 笔记",
    },
)

# Concepts with no rivals.
TOPICS = {
    "all": "all, everything, 全部, 所有",
    "not": "not, no, never, don t, dont, 不",
    "contact": "contact, person, people, address book, phone book, 联系人, 通讯录",
    "text": "text, content, body, description, 内容, 描述",
    "message": "message, sms, chat, conversation, 消息, 短信",
    "notification": "notification, alert, 通知",
    "select": "select, choose, pick, 选择",
    "details": "details, info, information, properties, 详情",
    "favourite": "favourite, favorite, star, starred, bookmark, 收藏",
    "theme": "theme, appearance, 主题, 外观",
    "brightness": "brightness, luminance, 亮度",
    "location": "location, place, address, 位置, 地址",
    "number": "number, 号码",
}

# Words that a label can gain or lose and mean the same.
FILLERS = "a an the this that my your to of for and or in with use turn enter type here item button"

# Labels of two sorts, to tell an app's own wording from what a user put in a list.
SAMPLE_WORDING = (
    "General, Advanced settings, Account, Privacy and security, Notifications, Network, Sound, "
    "Display, Language and region, Backup and sync, Send feedback, Rate this app, Manage "
    "categories, Import from file, Show hidden items, Sort order, Select, Edit, Delete, Share, "
    "Create new, Font size, Dark theme, Connected devices, Bluetooth, Wi-Fi, Battery saver, "
    "Default view, History, Tools, Follow us, About, Help, System, Storage, Location, Contacts, "
    "Notes, Files, Date and time, Templates, Airplane mode, Rename, Move, Alarms, Upgrade"
)
SAMPLE_DATA = (
    "John Smith, Maria Garcia, Wei Chen, Ahmed Khan, Olga Ivanova, Emma, David, Priya Patel, "
    "Hiro Tanaka, Lucas Silva, Sarah Brown, Mom, Lunch with Peter, Meeting with the team, "
    "Dentist appointment, Shopping list, Buy milk and eggs, Trip to Paris, Birthday party ideas, "
    "Chicken curry, Chocolate cake recipe, Rent payment, Project plan, Quarterly report, "
    "Morning run, Summer holiday, Love song, New York, Meeting notes, Homework"
)
