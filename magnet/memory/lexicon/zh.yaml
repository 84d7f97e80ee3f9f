language: zh
scripts: Han
verb: anywhere

concepts:
  save: 保存, 完成, 确定, 确认, 提交, 好的
  cancel: 取消, 关闭, 跳过
  back: 返回, 向上导航, 转到上一层级
  next: 下一步, 继续
  add: 添加, 新建, 创建, 新增
  edit: 编辑, 修改, 更改
  rename: 重命名
  delete: 删除, 移除
  discard: 放弃, 舍弃, 不保存
  reset: 重置, 清除, 清空
  search: 搜索, 查找
  more: 更多, 更多选项
  share: 分享, 共享
  send: 发送, 发布
  pay: 支付, 付款, 购买
  dial: 拨打, 呼叫
  copy: 复制
  move: 移动
  paste: 粘贴
  cut: 剪切
  archive: 归档
  print: 打印
  sort: 排序
  filter: 筛选
  refresh: 刷新
  undo: 撤销
  redo: 重做
  start: 开始, 播放
  stop: 停止, 结束
  pause: 暂停
  allow: 允许
  deny: 拒绝
  login: 登录
  logout: 退出登录
  register: 注册
  quit: 退出
  uninstall: 卸载
  name: 名称, 标题, 姓名
  firstname: 名字
  lastname: 姓氏, 姓
  middlename: 中间名
  nickname: 昵称
  username: 用户名
  password: 密码
  phone: 电话, 手机号, 电话号码
  email: 邮箱, 电子邮件
  company: 公司, 单位, 公司名称
  wifi: 无线网络, 无线局域网
  bluetooth: 蓝牙
  airplane: 飞行模式
  cellular: 移动数据, 移动网络
  hotspot: 热点
  settings: 设置
  help: 帮助
  about: 关于
  display: 显示, 屏幕
  sound: 声音, 音量
  battery: 电池
  storage: 存储
  network: 网络
  apps: 应用
  on: 开启, 启用
  off: 停用
  light: 浅色
  dark: 深色, 夜间
  hide: 隐藏
  import: 导入
  export: 导出
  upload: 上传
  download: 下载
  backup: 备份
  restore: 恢复
  lock: 锁定
  unlock: 解锁
  today: 今天
  tomorrow: 明天
  yesterday: 昨天
  am: 上午
  pm: 下午
  date: 日期
  time: 时间
  photo: 照片, 图片
  video: 视频
  folder: 文件夹
  document: 文件, 笔记
  all: 全部, 所有
  not: 不
  contact: 联系人, 通讯录
  text: 内容, 描述
  message: 消息, 短信
  notification: 通知
  select: 选择
  details: 详情
  favourite: 收藏
  theme: 主题, 外观
  brightness: 亮度
  location: 位置, 地址
  number: 号码

irreversible:
  pays: 下单, 转账, 充值, 提交订单, 提现
  deletes: 格式化, 恢复出厂
  overwrites: 覆盖, 替换
  sends: 发表
  grants access: 授权

grammar:
  joiners: 并
  denials: 不, 取消
  conditions: 已, 最近
  also_nouns: 支付, 付款, 购买, 转账, 充值, 发送, 呼叫
  places: 方式, 记录, 设置

dialogs:
  answers: 确定, 确认, 取消, 是, 否
  agrees: 确定, 确认, 是, 继续
  declines: 以后再说, 稍后, 稍后再说, 暂不*, 跳过
  acknowledges: 知道了, 我知道了
  closes: 关闭, 好, 好的, 确定
  complains: 错误, 无法, 不能, 已存在
  errors: 失败
  asks: 确定要, 确认要
  at_stake: 所有, 全部, 账号, 帐号, 账户, 帐户, 覆盖, 替换, 退出

controls:
  menus: 更多, 更多选项, 菜单
  up: 返回, 向上导航, 转到上一层级
  commits: 保存, 确定, 确认, 完成, 提交
  save: 保存
  slides: 滑动
  states: 开, 开启, 关, 关闭
  next_month: 下月, 下个月, 下一月, 下一个月
  previous_month: 上月, 上个月, 上一月, 上一个月
  file: 文件
  folder: 文件夹
  enter_keys: 回车, 换行, 完成, 前往, 下一步, 搜索, 发送
  clipboard: 粘贴, 剪切, 复制, 全选
  secrets: 密码
