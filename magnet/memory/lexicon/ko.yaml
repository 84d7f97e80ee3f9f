language: ko
scripts: Hangul
verb: last

concepts:
  save: 저장, 완료, 적용, 확인, 동의, 수락, 변경사항 저장
  cancel: 취소, 닫기, 건너뛰기, 나중에
  back: 뒤로, 뒤로 가기, 이전, 위로 이동
  next: 다음, 계속
  add: 추가, 만들기, 생성, 새로 만들기, 작성
  edit: 편집, 수정, 변경
  rename: 이름 변경, 이름 바꾸기
  delete: 삭제, 제거, 지우기, 지움, 휴지통으로 이동, 휴지통에 버리기
  discard: 버리기, 버림, 폐기, 저장 안 함, 저장하지 않음
  reset: 초기화, 재설정, 비우기, 리셋
  search: 검색, 찾기
  more: 더보기, 옵션 더보기, 메뉴, 옵션
  drawer: 탐색 창, 탐색 창 열기
  share: 공유
  send: 보내기, 전송, 발송, 게시, 발행
  pay: 결제, 구매, 구입, 지불, 구독
  dial: 전화 걸기, 전화하기, 통화, 발신
  copy: 복사, 복제
  move: 이동
  paste: 붙여넣기
  cut: 잘라내기
  archive: 보관, 보관처리
  print: 인쇄
  sort: 정렬
  filter: 필터
  refresh: 새로고침
  undo: 실행취소
  redo: 다시 실행
  start: 시작, 재생, 재개
  stop: 중지, 정지
  pause: 일시정지, 일시중지
  allow: 허용, 허가, 부여
  deny: 거부, 거절, 차단
  login: 로그인
  logout: 로그아웃
  register: 가입, 회원가입
  quit: 종료, 나가기
  uninstall: 설치 제거
  name: 이름, 제목
  middlename: 중간 이름
  nickname: 닉네임, 별명
  username: 사용자 이름
  password: 비밀번호
  phone: 전화, 전화번호, 휴대전화
  email: 이메일, 이메일 주소
  company: 회사
  wifi: 와이파이
  bluetooth: 블루투스
  airplane: 비행기 모드
  cellular: 모바일 데이터
  hotspot: 핫스팟
  settings: 설정
  help: 도움말
  display: 디스플레이, 화면
  sound: 소리, 음량
  battery: 배터리
  storage: 저장공간, 저장용량
  network: 네트워크
  apps: 애플리케이션
  on: 켜기, 켜짐, 활성화
  off: 끄기, 꺼짐, 비활성화, 사용 안 함
  light: 밝게, 라이트 모드
  dark: 어둡게, 다크
  show: 표시
  hide: 숨기기
  import: 가져오기
  export: 내보내기
  upload: 업로드
  download: 다운로드
  backup: 백업
  restore: 복원
  lock: 잠금
  unlock: 잠금 해제
  connect: 연결
  disconnect: 연결 해제
  increase: 늘리기
  decrease: 줄이기
  ascending: 오름차순
  descending: 내림차순
  hourly: 매시간
  daily: 매일
  weekly: 매주
  monthly: 매월
  today: 오늘
  tomorrow: 내일
  yesterday: 어제
  am: 오전
  pm: 오후
  date: 날짜
  time: 시간
  photo: 사진, 이미지
  video: 동영상
  folder: 폴더
  document: 파일, 메모, 문서
  all: 모두, 전체, 모든
  not: 안 함, 아니요, 아니오, 하지 않음
  contact: 연락처
  text: 텍스트, 내용, 설명
  message: 메시지, 채팅, 대화
  notification: 알림
  select: 선택
  details: 세부정보, 정보, 상세
  favourite: 즐겨찾기, 북마크
  theme: 테마
  brightness: 밝기
  location: 위치, 장소, 주소
  number: 번호
  monday: 월요일
  tuesday: 화요일
  wednesday: 수요일
  thursday: 목요일
  friday: 금요일
  saturday: 토요일
  sunday: 일요일

irreversible:
  pays: 주문, 예약, 예매, 송금, 이체, 출금, 인출, 입금, 충전, 기부, 후원, 입찰, 투자, 매수, 매도,
    판매, 대여, 환불, 납부, 상환, 갱신, 선물하기, 돈 보내기, 무료 체험 시작, 체크아웃
  deletes: 포맷, 파기, 파쇄, 해지, 탈퇴, 철회, 지우고, 지울까요, 지우시겠, 지웁니다, 비우시겠,
    비울까요, 버리시겠, 등록 해제, 페어링 해제, 연동 해제, 주문 취소, 예약 취소, 구독 취소,
    결제 취소, 예매 취소, 계정 폐쇄, 계정 비활성화, 그룹 나가기, 채팅방 나가기, 기본값 복원,
    기본값으로 복원, 기본값으로 되돌리기, 공간 확보, 저장하지 않고*
  overwrites: 덮어쓰기, 덮어쓸까요, 덮어쓰시겠, 덮어씁니다, 대체, 교체, 모두 바꾸기, 파일 바꾸기,
    백업 복원, 백업에서 복원
  sends: 제출, 보내고, 보낼까요, 보내시겠, 보냅니다, 올리기, 트윗, 전달, 초대, 신고, 다시 걸기
  grants access: 승인, 신뢰, 앱 사용 중에만, 이번만, 모두 수락, 모두 동의

nouns:
  pays: 거래
  deletes: 휴지통
  overwrites: 바꾸기

warnings:
  pays: 청구됩니다, 결제됩니다, 부과됩니다, 출금됩니다, 차감됩니다
  deletes: 삭제됩니다, 삭제되며, 삭제되고, 제거됩니다, 지워집니다, 초기화됩니다, 재설정됩니다,
    사라집니다, 손실, 되돌릴 수 없, 복구할 수 없, 취소할 수 없
  overwrites: 덮어쓰게, 덮어쓰여, 대체됩니다
  sends: 전송됩니다, 발송됩니다, 게시됩니다
  grants access: 액세스하려고, 접근하려고, 권한을 요청

grammar:
  fillers: 하기, 을, 를, 합니다
  joiners: 및, 하고, 그리고
  endings: 하기, 합니다, 하겠, 하시겠, 할까요, 할래요, 할게요, 해요, 하세요, 해 주세요, 하려면,
    하러, 함, 후, 습니까, 어요
  denials: 안 함, 않, 안 하, 취소, 중지, 없
  carriers: 확정, 진행, 실행, 완료, 확인, 계속, 신청, 시작
  places: 내역, 기록, 수단, 방법, 설정, 정보, 목록, 상세, 상태
  passing: 검색, 검색어, 필터, 선택, 입력, 텍스트, 서식
  look_alikes: 프리셋

dialogs:
  answers: 예, 네, 아니요, 아니오, 확인, 취소, 계속
  agrees: 예, 네, 확인, 계속, 계속하기, 동의, 동의합니다, 수락, 진행, 좋아요
  declines: 나중에, 나중에 하기, 다음에, 다음에 하기, 나중에 알림, 건너뛰기, 괜찮습니다, 괜찮아요,
    아니요 괜찮습니다, 지금은 안 함, 관심 없음
  acknowledges: 알겠습니다, 알겠어요, 이해했습니다
  closes: 확인, 닫기, 완료, 계속
  complains: 이미 존재, 이미 있, 이미 사용, 필수, 올바르지 않, 잘못, 유효하지 않, 부족, 거부되,
    가득, 수 없
  errors: 오류, 실패, 에러, 하지 못했, 문제가 발생
  asks: 정말, 하시겠습니까, 하시겠어요, 할까요, 확실
  at_stake: 모든, 모두, 전체, 계정, 덮어쓰, 대체, 종료, 나가, 로그아웃, 저장하지 않, 저장되지 않

controls:
  menus: 더보기, 옵션 더보기, 추가 옵션, 메뉴, 옵션, 메뉴 열기, 탐색 창 열기
  up: 뒤로, 뒤로 가기, 위로 이동, 위로 탐색
  commits: 저장, 완료, 적용, 확인, 제출, 시작, 중지, 일시정지
  save: 저장, 저장하기
  slides: 밀어서, 스와이프, 슬라이드
  states: 켜짐, 꺼짐, 켬, 끔, 사용, 사용 중, 사용 안 함
  next_month: 다음 달, 다음
  previous_month: 이전 달, 지난달, 이전
  file: 파일
  folder: 폴더, 디렉터리
  empty: 없습니다, 없음
  enter_keys: 엔터, 완료, 이동, 다음, 검색, 보내기, 전송
  clipboard: 붙여넣기, 잘라내기, 복사, 모두 선택, 전체 선택
  secrets: 비밀번호, 암호

goals:
  fillers: 을, 를, 에, 에서, 에게, 의, 로, 으로, 와, 과, 은, 는, 해, 줘, 주세요,
    하세요, 앱
  conditions: 만약, 라면, 으면, 경우, 제외, 빼고, 만일, 다면, 하면, 아니면, 말고, 않는 한
  checks: 인지 확인
  qualifiers: 오래된, 읽은, 읽지 않은, 빈, 중복, 만료된
  superlatives: 최신, 최근, 첫, 마지막, 가장
  all: 모든, 모두, 전부
  answers: 대답, 답변
  enables: 켜, 켜기, 활성화, 켜다
  disables: 꺼, 끄기, 비활성화, 끄다

sentences:
  openers: 제발, 먼저, 저기, 혹시, 저기요, 미안한데, 지금, 일단, 빨리
  closers: 줘, 주세요, 줘요, 부탁해, 부탁해요, 부탁합니다, 고마워, 감사합니다, 주십시오, 줘라,
    부탁드려요, 부탁드립니다, 고마워요, 고맙습니다
  tags: 줄래, 줄래요, 주시겠어요, 줄 수 있어, 주실래요, 주시겠습니까, 줄 수 있어요, 줄 수 있나요,
    주실 수 있나요
  articles: 의, 해, 하세요, 좀, 하기, 나의, 해요, 해라
  pronouns: 그것, 이것, 그거, 이거
  objects: 그것
  breaks: 을, 를, 은, 는
  joiners: 와, 과, 그리고
  sequels: 그다음, 그 다음에, 그런 다음, 마지막으로
  commands: 삭제, 전송, 저장, 공유, 열어
  denials: 지 마, 지 말, 지마, 지말, 지 않, 안 돼, 필요 없, 금지
  asides: 하지만, 또는, 두 번
  afterthoughts: 오늘, 내일, 나중에
  questions: 무엇, 뭐, 어떻게, 언제, 어디, 누구, 몇, 알려, 왜, 어느, 어떤, 얼마, 누가, 무슨, 인가요,
    할까
  reminders: 상기, 리마인드, 잊지 않게, 잊지 마, 잊지 말
  apps: 앱
  clock: 시, 분
  whens: 할 때, 되면, 오면, 하자마자, 때마다

links:
  to: 에게, 한테, 에, 로, 으로, 께
  from: 부터, 에게서
  in: 에서

synonyms:
  변경: 설정, 바꿔, 바꾸기, 바꾸어, 고쳐
  추가: 만들어, 새로 만들어
  삭제: 지워, 없애
  검색: 찾아, 찾아봐
  전송: 보내, 보내기, 발송
  이동: 옮겨, 옮기기
  표시: 보여, 보기
  열기: 열어
  재생: 틀어
  복사: 복제, 카피
  숨기기: 숨겨
  구매: 구입
  통화: 전화해, 전화 걸어
  와이파이: wifi, wi-fi
  블루투스: bluetooth
  비행기 모드: 비행 모드, 에어플레인 모드
  다크 모드: 다크 테마, 야간 모드, 어두운 테마
  음량: 볼륨, 소리 크기
  글자 크기: 글꼴 크기, 폰트 크기, 글씨 크기
  메시지: 메세지, 문자 메시지
  일정: 스케줄
  연락처: 주소록, 전화번호부
  전화번호: 휴대폰 번호, 핸드폰 번호, 폰 번호
  비밀번호: 비번, 패스워드, 암호
  영상: 동영상, 비디오
  재생목록: 플레이리스트
  스크린샷: 화면 캡처
  모든: 모두, 전부, 전체
