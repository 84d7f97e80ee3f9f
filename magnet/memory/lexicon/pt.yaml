language: pt
scripts: Latin
verb: first

concepts:
  save: salvar, guardar, concluído, concluir, pronto, aplicar, confirmar, aceitar, aceito,
    finalizar, sim, manter, entendi, salvar alterações, guardar alterações
  cancel: cancelar, fechar, pular, ignorar, dispensar, mais tarde, agora não, não obrigado
  back: voltar, anterior, retroceder, navegar para cima
  next: próximo, seguinte, avançar, continuar, prosseguir
  add: adicionar, novo, nova, criar, escrever, inserir
  edit: editar, alterar, modificar, mudar
  rename: renomear, mudar o nome, alterar nome
  delete: excluir, exclua, exclui, apagar, apague, apaga, eliminar, elimine, remover, remova,
    deletar, mover para a lixeira, mover para o lixo, mover para a reciclagem
  discard: descartar, descarte, descartar alterações, não salvar, não guardar
  reset: redefinir, redefina, repor, resetar, limpar, limpe, esvaziar, esvazie, zerar
  search: pesquisar, pesquisa, buscar, busca, procurar
  more: mais, mais opções, opções
  drawer: gaveta de navegação, abrir gaveta de navegação
  share: compartilhar, partilhar
  send: enviar, envie, envia, mandar, publicar, publique, postar
  pay: pagar, pague, comprar, compre, assinar, assine, subscrever
  dial: ligar, ligue, chamar, telefonar, discar
  copy: copiar, duplicar
  move: mover
  paste: colar
  cut: recortar, cortar
  archive: arquivar
  print: imprimir
  sort: ordenar, ordenar por, classificar
  filter: filtrar, filtro
  refresh: atualizar
  undo: desfazer, anular
  redo: refazer
  start: iniciar, começar, reproduzir, retomar
  stop: parar, interromper
  pause: pausar, pausa
  allow: permitir, permita, conceder
  deny: negar, recusar, rejeitar
  login: entrar, fazer login, iniciar sessão
  logout: terminar sessão, sair da conta, encerrar sessão
  register: cadastrar, cadastre-se, registar
  quit: sair
  uninstall: desinstalar
  name: nome, título, assunto
  firstname: primeiro nome, nome próprio
  lastname: sobrenome, apelido
  middlename: nome do meio
  nickname: alcunha
  username: nome de usuário, nome de utilizador
  password: senha, palavra-passe
  phone: telefone, número de telefone, celular, telemóvel
  email: endereço de e-mail
  company: empresa
  airplane: modo avião
  cellular: dados móveis, rede móvel
  hotspot: ponto de acesso
  settings: configurações, definições, preferências
  help: ajuda
  about: sobre
  display: tela, ecrã
  sound: som
  battery: bateria
  storage: armazenamento
  network: rede, conexões
  apps: aplicativos, aplicações
  on: ativar, ativado, habilitar
  off: desativar, desativado, desligar
  light: claro
  dark: escuro
  show: mostrar, exibir
  hide: ocultar, esconder
  import: importar
  export: exportar
  upload: fazer upload
  download: baixar, descarregar
  backup: cópia de segurança
  restore: restaurar
  lock: bloquear
  unlock: desbloquear
  connect: conectar
  disconnect: desconectar
  increase: aumentar
  decrease: diminuir, reduzir
  ascending: crescente
  descending: decrescente
  hourly: a cada hora
  daily: diário, diariamente
  weekly: semanal, semanalmente
  monthly: mensal, mensalmente
  today: hoje
  tomorrow: amanhã
  yesterday: ontem
  date: data, dia
  time: hora, horário
  photo: foto, imagem, imagens
  video: vídeo
  folder: pasta, diretório
  document: arquivo, ficheiro, documento, nota
  all: tudo, todos, todas
  not: não, nunca
  contact: contato, contacto
  text: texto, conteúdo, descrição
  message: mensagem, mensagens, conversa
  notification: notificação, notificações
  select: selecionar, escolher
  details: detalhes, informações, propriedades
  favourite: favorito
  theme: tema, aparência
  brightness: brilho
  location: localização, endereço
  number: número
  monday: segunda-feira
  tuesday: terça-feira
  wednesday: quarta-feira
  thursday: quinta-feira
  friday: sexta-feira
  saturday: sábado
  sunday: domingo
  january: janeiro
  february: fevereiro
  march: março
  april: abril
  may: maio
  june: junho
  july: julho
  august: agosto
  september: setembro
  october: outubro
  november: novembro
  december: dezembro

irreversible:
  pays: pedir, peça, encomendar, reservar, alugar, transferir, transfira, sacar, saque, levantar,
    retirar, resgatar, depositar, doar, doe, licitar, investir, vender, renovar, contratar,
    adquirir, reembolsar, estornar, recarregar saldo, recarregar agora, recarregar celular,
    enviar dinheiro, adicionar fundos, adicionar dinheiro, dar gorjeta, dar lance, iniciar teste,
    inscrever-se
  deletes: reiniciar, formatar, formate, destruir, expurgar, esquecer, desvincular, desparear,
    desemparelhar, revogar, encerrar * conta, fechar * conta, desativar * conta, cancelar * conta,
    cancelar * pedido, cancelar * encomenda, cancelar * assinatura, cancelar * subscrição,
    cancelar * inscrição, cancelar * reserva, cancelar * viagem, cancelar * corrida,
    anular * subscrição, sair do grupo, liberar espaço, libertar espaço, restaurar * fábrica,
    restaurar * padrão, restaurar * padrões, restaurar * predefinições, excluí-lo, excluí-la,
    apagá-lo, apagá-la, removê-lo, removê-la, sem salvar, sem guardar
  overwrites: substituir, substitua, substituí-lo, sobrescrever, sobrepor, reverter,
    restaurar * backup, restaurar * cópia
  sends: reenviar, submeter, republicar, repostar, tuitar, convidar, denunciar, reportar,
    videochamada, chamada de vídeo, chamada de voz, retornar ligação
  grants access: autorizar, autorizo, aprovar, confiar, dar acesso, dar permissão, aceitar tudo,
    aceitar todos, durante o uso do app, enquanto usa a app, enquanto uso a app, ao usar o app,
    apenas esta vez, apenas desta vez, só desta vez, somente desta vez

nouns:
  pays: pagamento, compra, pedido, encomenda, reserva, transferência, levantamento, resgate, doação,
    donativo, depósito, transação, assinatura, subscrição, recarga, pix
  deletes: exclusão, eliminação, remoção, lixeira, lixo, reciclagem, cancelamento, redefinição
  sends: envio, chamada, ligação

warnings:
  pays: cobrado, cobrada, cobrados, debitado, debitada
  deletes: será * excluído, será * excluída, serão * excluídos, serão * excluídas, será * apagado,
    será * apagada, serão * apagados, serão * apagadas, será * removido, será * removida,
    serão * removidos, serão * removidas, será * eliminado, será * eliminada, serão * eliminados,
    serão * eliminadas, excluirá, apagará, removerá, eliminará, redefinirá, perdido, perdida,
    perdidos, perdidas, perderá, irreversível, não pode ser desfeita, não pode ser desfeito,
    não é possível desfazer
  overwrites: substituído, substituída, substituídos, substituídas, substituirá, sobrescrito,
    sobrescritos
  sends: será enviado, será enviada, serão enviados, serão enviadas, será publicado, será publicada
  grants access: quer acessar, deseja acessar, pretende aceder, precisa de acesso

grammar:
  fillers: a, o, os, as, um, uma, este, esta, estes, estas, esse, essa, meu, minha, seu, sua, de,
    do, da, dos, das, para, e, ou, em, na, com, ao
  joiners: e, ou
  lead_ins: sim, agora, por favor
  denials: não, nunca, cancelar, desfazer, parar, recusar, sem, deixar de, impossível
  conditions: antes de, depois de, após, ao, quando, como
  carriers: confirmar, confirme, finalizar, finalize, concluir, fazer, faça, realizar, efetuar,
    fechar, continuar, prosseguir, autorizar, aprovar, agendar, solicitar, mover, enviar, iniciar,
    ir
  also_nouns: saque, descarte, peça, videochamada, chamada de vídeo, chamada de voz
  places: histórico, método, métodos, forma, formas, detalhes, configurações, opções, resumo,
    estado, lista, endereço, dados, data
  passing: pesquisa, busca, consulta, filtro, filtros, seleção, texto, formatação, zoom
  also_english: a, anterior, ao, as, com, da, das, data, de, dia, do, doe, domingo, dos, e, em,
    janeiro, mover, na, nova, novo, o, os, ou, para, pasta, pix, pronto, remover, sim, som, um, uma

dialogs:
  answers: sim, não, confirmar, cancelar, continuar
  agrees: sim *, confirmar, continuar, prosseguir, aceitar, aceito, concordo, concordar,
    tenho certeza, continuar mesmo assim
  declines: agora não, não obrigado, não obrigada, mais tarde, talvez mais tarde, talvez depois,
    depois, lembrar mais tarde, lembrar depois, pular, saltar, ignorar, não tenho interesse
  acknowledges: entendi, ok entendi, entendido, percebi, dispensar
  closes: fechar, continuar, concluído, pronto
  complains: não pode, já existe, já está, obrigatório, obrigatória, incorreto, incorreta, negado,
    negada, está cheio, insuficiente
  errors: erro, falha, falhou, inválido, inválida, não foi possível, não é possível,
    ocorreu um erro, algo deu errado, algo correu mal
  asks: certeza, realmente, mesmo, confirmar, confirma, confirme
  at_stake: tudo, todos, todas, conta, substituir, sobrescrever, sair, terminar sessão, sem salvar,
    sem guardar, não salvas

controls:
  menus: mais, mais opções, mais ações, opções, abrir menu, abrir o menu, abrir gaveta de navegação
  up: voltar, navegar para cima
  commits: salvar, guardar, concluído, concluir, pronto, aplicar, confirmar, sim, finalizar,
    iniciar, parar, pausar
  save: salvar, guardar
  slides: deslize, deslizar, arraste
  states: ativado, desativado, ativada, desativada, ligado, desligado
  next_month: próximo mês, mês seguinte, próximo, seguinte
  previous_month: mês anterior, mês passado, anterior
  file: arquivo, ficheiro
  folder: pasta, diretório
  empty: nenhum, nenhuma, vazia, vazio
  enter_keys: concluído, ir, próximo, avançar, pesquisar, enviar
  clipboard: colar, recortar, cortar, copiar, selecionar tudo
  secrets: senha, palavra-passe

goals:
  fillers: o, os, as, um, uma, meu, minha, meus, minhas, por favor, e, depois, em, na, ao, de, do,
    da, com, para, chamado, chamada, aplicativo
  conditions: se, a menos que, exceto, salvo, caso, desde que, a não ser que, contanto que, senão,
    caso contrário, com exceção de
  checks: verifique, confira, certifique-se
  qualifiers: antigos, antigas, velhos, lidos, lidas, vazios, duplicados, expirados, sem
  superlatives: mais recente, mais antigo, primeiro, primeira, último, última
  all: tudo, todos, todas, cada
  answers: responda, resposta
  enables: ative, ativar, ligue, ativa, habilite, habilitar
  disables: desative, desativar, desligue, desativa, desabilite, desabilitar, desliga, desligar

sentences:
  openers: por favor, olá, oi, agora, primeiro, quero, eu quero, preciso, gostaria de, me ajude a,
    ei, por gentileza, queria, eu queria, eu preciso, eu gostaria de, me ajuda a
  requests: pode, poderia, você pode, você poderia, podes, consegue, você consegue, dá para, dá pra,
    será que você pode
  closers: por favor, obrigado, obrigada, muito obrigado, muito obrigada, para mim, agora,
    por gentileza, valeu, pra mim, agora mesmo, se faz favor
  articles: o, os, as, um, uma, meu, minha, meus, minhas, este, esta, por favor, uns, umas, esse,
    essa, esses, essas, estes, estas
  pronouns: me, mim, ele, ela, isso, isto
  objects: isso
  quantities: um, uma, meu, minha, todo, todos, todas, cada, outro, outra, nenhum
  naming: chamado, chamada, intitulado, com o nome, de nome, intitulada
  saying: dizendo, que diz, que diga, com o texto
  copulas: é
  joiners: e
  sequels: depois, em seguida, então, por fim
  commands: apague, exclua, abra, envie, salve, compartilhe, crie, adicione, mova, copie, ative,
    desative, ligue
  denials: não, nunca, jamais, nem, tampouco, de jeito nenhum
  asides: mas, sem, depois, duas vezes, ou, apenas, porque, talvez
  whens: quando, assim que, enquanto, logo que, sempre que, toda vez que, depois que, antes que
  timings: antes, depois, até, durante, cada
  afterthoughts: hoje, amanhã, ontem, mais tarde, de novo, também
  questions: o que, qual, quais, quem, quando, onde, como, quanto, quantos, quantas, por que,
    diga-me, quanta, cadê, aonde, por quê, devo, posso, me diga, me diz
  reminders: lembre-me, me lembre, lembra-me, me lembra, não esqueça, não se esqueça, me avise,
    me avisa
  apps: app, aplicativo
  opens: abra
  nothing: nada

links:
  to: para, ao, à, pra, pro
  from: desde
  in: em, no, na, nos, nas
  at: às
  with: com
  by: por
  as: como
  of: de, do, da, dos, das, a

synonyms:
  adicionar: adicione, adiciona, acrescente, acrescentar, crie, cria
  alterar: altere, altera, mude, muda, mudar, ajuste, ajusta, troque, troca, trocar, edite,
    modifique
  enviar: envie, envia, mande, manda, mandar
  excluir: delete, deleta, remove, elimina
  pesquisar: pesquise, busque, procure, procura, encontre, encontrar
  mover: mova, move
  copiar: copie, copia, duplique, duplicar
  compartilhar: compartilhe, compartilha, partilhe
  abrir: abra, abre
  mostrar: mostre, mostra, me mostre, me mostra, exiba, exibir, ver
  reproduzir: reproduza
  ocultar: oculte, esconda
  aumentar: aumente, aumenta
  diminuir: diminua, diminui, reduza, abaixe
  salvar: salve, salva, guarde, guardar
  modo escuro: tema escuro, modo noturno
  modo avião: modo de voo, modo de avião
  número: número de telefone, número de celular, número de telemóvel
  mensagem: mensagem de texto, sms, torpedo
  conversa: chat, bate-papo
  contato: contacto
  arquivo: ficheiro
  foto: fotografia
  tela: ecrã
  alarme: despertador
  música: canção
  playlist: lista de reprodução
  tamanho da fonte: tamanho da letra, tamanho do texto
