language: ja
scripts: Han, Hiragana, Katakana
verb: last

concepts:
  save: 保存, 完了, 適用, 確定, 決定, 確認, 同意, はい, 了解, 変更を保存
  cancel: キャンセル, 閉じる, スキップ, 後で, あとで, 中止
  back: 戻る, 前へ, 前に戻る, 上へ移動
  next: 次へ, 続行, 続ける
  add: 追加, 新規, 作成, 新しい, 新規作成
  edit: 編集, 変更
  rename: 名前を変更, 名前の変更, 名前変更
  delete: 削除, 消去, 消す, 除去, 取り除く, 捨てる, ゴミ箱に移動, ごみ箱に移動, ゴミ箱へ移動,
    ごみ箱へ移動, ゴミ箱に入れる, ごみ箱に入れる
  discard: 破棄, 変更を破棄, 保存しない
  reset: リセット, クリア, 初期化
  search: 検索, 探す
  more: その他, その他のオプション, メニュー, オプション
  drawer: ナビゲーションドロワー, ナビゲーションドロワーを開く
  share: 共有, シェア
  send: 送信, 送る, 投稿, 送付
  pay: 支払う, 支払い, 支払, 購入, 買う, 決済, 購読, 定期購入
  dial: 発信, 電話をかける, 電話する
  copy: コピー, 複製
  move: 移動
  paste: 貼り付け
  cut: 切り取り
  archive: アーカイブ
  print: 印刷
  sort: 並べ替え, 並び替え
  filter: フィルタ, フィルター, 絞り込み
  refresh: 再読み込み
  undo: 元に戻す
  redo: やり直す, やり直し
  start: 開始, 再生, スタート, 再開
  stop: 停止, ストップ
  pause: 一時停止
  allow: 許可, 付与
  deny: 拒否, ブロック
  login: ログイン, サインイン
  logout: ログアウト, サインアウト
  register: 新規登録, 会員登録
  quit: 終了
  uninstall: アンインストール
  name: 名前, タイトル, 件名, 氏名
  lastname: 姓, 名字
  middlename: ミドルネーム
  nickname: ニックネーム
  username: ユーザー名
  password: パスワード
  phone: 電話, 電話番号
  email: メール, メールアドレス
  company: 会社, 会社名
  wifi: 無線lan
  bluetooth: ブルートゥース
  airplane: 機内モード
  cellular: モバイルデータ
  hotspot: テザリング
  settings: 設定
  help: ヘルプ
  about: について
  display: ディスプレイ, 画面
  sound: サウンド, 音量
  battery: バッテリー, 電池
  storage: ストレージ
  network: ネットワーク
  apps: アプリ
  on: 有効, オンにする
  off: 無効, オフにする
  light: ライトモード, ライトテーマ
  dark: ダーク
  show: 表示
  hide: 非表示, 隠す
  import: インポート
  export: エクスポート
  upload: アップロード
  download: ダウンロード
  backup: バックアップ
  restore: 復元
  lock: ロック
  unlock: ロック解除
  connect: 接続
  disconnect: 切断, 接続を解除
  increase: 増やす
  decrease: 減らす
  ascending: 昇順
  descending: 降順
  hourly: 毎時
  daily: 毎日
  weekly: 毎週
  monthly: 毎月
  today: 今日
  tomorrow: 明日
  yesterday: 昨日
  am: 午前
  pm: 午後
  date: 日付
  time: 時刻, 時間
  photo: 写真, 画像
  video: 動画, ビデオ
  folder: フォルダ, フォルダー
  document: ファイル, メモ, ドキュメント
  all: すべて, 全て, 全部
  not: しない, いいえ
  contact: 連絡先
  text: テキスト, 内容, 説明, 本文
  message: メッセージ, チャット
  notification: 通知
  select: 選択
  details: 詳細, 情報
  favourite: お気に入り, ブックマーク
  theme: テーマ
  brightness: 明るさ
  location: 場所, 位置情報, 住所
  number: 番号
  monday: 月曜日
  tuesday: 火曜日
  wednesday: 水曜日
  thursday: 木曜日
  friday: 金曜日
  saturday: 土曜日
  sunday: 日曜日

irreversible:
  pays: 注文, 発注, 予約, 送金, 振込, 振り込む, 振り込み, 振替, 出金, 入金, 引き出す, 引き出し,
    チャージ, 寄付, 寄附, 入札, 落札, 売却, 売る, 申し込む, 申し込み, 申込, 契約, 課金, レンタル,
    返金, 払い戻し, 払う, 払います, 買います, 会計, 精算, レジに進む, レジへ進む, 購入手続き,
    チェックアウト, 無料体験を開始
  deletes: をフォーマット, フォーマットする, フォーマットします, 空にする, 空にします, 抹消,
    消します, 解約, 退会, 取り消す, 取り消し, ペア設定を解除, ペアリングを解除, ペアリング解除,
    登録解除, 登録を解除, 購読解除, 購読を解除, 連携を解除, 注文をキャンセル, 予約をキャンセル,
    購入をキャンセル, アカウントを閉鎖, グループを退出, ゴミ箱へ, ごみ箱へ, デフォルトに戻す,
    初期設定に戻す, 初期状態に戻す, 出荷時*戻す, 空き容量を増やす, 保存せずに*
  overwrites: 上書き, 上書き保存, 置換, 入れ替える, 置き換え, 置き換える, 置き換えます,
    バックアップから復元
  sends: 再送, 送ります, 公開, 提出, ツイート, リポスト, ポスト, 転送, 招待, 通報, 報告, 通話,
    かけ直す, リダイヤル
  grants access: 承認, 認可, 信頼, アプリの使用時のみ, アプリの使用中のみ, 今回のみ, すべて同意,
    すべて受け入れる

nouns:
  pays: 取引
  deletes: 解除, フォーマット, ゴミ箱, ごみ箱

warnings:
  pays: 請求されます, 課金されます, 引き落とされます, 料金が発生
  deletes: 削除され, 消去され, 破棄され, リセットされ, 初期化され, 失われ, 元に戻せません,
    元に戻すことはできません, 取り消せません, 取り消すことはできません, 復元できません
  overwrites: 上書きされ, 置き換えられ
  sends: 送信されます, 投稿されます, 公開されます
  grants access: アクセスを求めて, アクセスをリクエスト

grammar:
  fillers: を, の, に, へ, は, が, する, この, します
  joiners: して, してから, および
  endings: する, します, しましょう, させる, をする, を行う, を行います, しちゃう, か, へ進む,
    に進む, のみ, 済みにする
  denials: しない, しません, せず, していません, できません, キャンセル, 中止, しました
  carriers: 確定, 実行, 完了, 続行, 続ける, 承認, 開始, 手続き, を確認
  places: 履歴, 方法, 設定, 内容, 詳細, 一覧, 状況, 情報, 明細
  passing: 検索, 検索キーワード, 検索条件, クエリ, フィルタ, フィルター, 絞り込み, 選択, 入力,
    テキスト, 書式, ズーム
  look_alikes: プリセット

dialogs:
  answers: はい, いいえ, 確認, キャンセル, 続行, 確定
  agrees: はい*, 確認, 確定, 続行, 続ける, 続行する, 了解, 同意, 同意する, 同意します, 実行,
    実行する, 決定
  declines: 後で, あとで, 今はしない, 今はいい, 後で通知, あとで通知, また後で, 後にする, スキップ,
    スキップする, 結構です, いいえ結構です, 今回はスキップ, 興味なし
  acknowledges: 了解, 了解しました, わかりました, 分かりました
  closes: 閉じる, 完了, 続行
  complains: すでに, 既に, 必須, 正しくありません, 間違って, 無効な, 無効です, 不足, 拒否されました,
    いっぱい, できません
  errors: エラー, 失敗, できませんでした, 問題が発生
  asks: よろしいですか, よろしいでしょうか, 本当に, いいですか, しますか
  at_stake: すべて, 全て, 全部, アカウント, 上書き, 置き換え, 終了, 退出, ログアウト, 保存せず,
    保存されていない

controls:
  menus: その他, その他のオプション, その他の操作, メニュー, オプション, メニューを開く,
    ナビゲーションドロワーを開く, もっと見る
  up: 戻る, 前に戻る, 上へ移動
  commits: 保存, 保存する, 完了, 適用, 確定, 決定, 確認, はい, 登録, 開始, 停止, 一時停止
  save: 保存, 保存する
  slides: スライド, スワイプ
  states: オン, オフ
  next_month: 翌月, 来月, 次の月, 次月, 次へ
  previous_month: 前月, 先月, 前の月, 前へ
  file: ファイル
  folder: フォルダ, ディレクトリ
  empty: ありません
  enter_keys: 改行, 確定, 完了, 実行, 次へ, 検索, 送信
  clipboard: 貼り付け, 切り取り, コピー, すべて選択, すべてを選択
  secrets: パスワード, パスコード, 暗証番号

goals:
  fillers: を, に, の, で, へ, と, は, が, から, という, して, ください, する,
    アプリ
  conditions: もし, なら, 場合, 以外, 限り
  checks: 確かめ, を確認
  qualifiers: 古い, 未読, 既読, 空, 重複, 期限切れ
  superlatives: 最新, 最初, 最後, 一番
  all: すべて, 全て, 全部
  answers: 答え, 回答
  on: オン
  off: オフ
  enables: 有効
  disables: 無効

sentences:
  openers: すみません, まず, どうか
  closers: ください, 下さい, お願いします, お願い, ありがとう, ありがとうございます, ほしい
  tags: くれますか, もらえますか, いただけますか, くれる
  articles: の, して, する, この, その, 私の
  pronouns: それ, これ, 私
  objects: それ
  breaks: を, は, が
  joiners: と, そして
  sequels: それから, その後, 次に, 最後に
  commands: 削除, 送信, 保存, 共有, 開い
  denials: しないで, ないで, するな
  asides: でも, または, 二回
  whens: たら
  afterthoughts: 今日, 明日, 後で
  questions: 何, どう, いつ, どこ, 誰, どれ, いくつ, 教えて
  reminders: リマインド
  apps: アプリ
  clock: 時, 分

links:
  to: に, へ
  from: から
  in: で

synonyms:
  変更: 設定, 変え
