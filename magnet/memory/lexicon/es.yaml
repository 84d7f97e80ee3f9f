language: es
scripts: Latin
verb: first

concepts:
  save: guardar, guarda, listo, hecho, aceptar, acepto, aplicar, confirmar, finalizar, terminar, sí,
    conservar, entendido, de acuerdo, guardar cambios, guardar los cambios
  cancel: cancelar, cerrar, omitir, saltar, más tarde, ahora no, no gracias
  back: atrás, volver, regresar, anterior, navegar hacia arriba, desplazarse hacia arriba
  next: siguiente, continuar, seguir
  add: añadir, agregar, nuevo, nueva, crear, redactar, insertar
  edit: editar, modificar, cambiar
  rename: renombrar, cambiar nombre, cambiar el nombre
  delete: eliminar, elimina, elimine, eliminarlo, eliminarla, eliminarlos, eliminarlas, borrar,
    borra, borre, borrarlo, borrarla, quitar, quita, suprimir, remover, mover a la papelera,
    enviar a la papelera
  discard: descartar, descarta, desechar, descartar cambios, no guardar
  reset: restablecer, restablece, reestablecer, resetear, limpiar, limpia, vaciar, vacía
  search: buscar, búsqueda
  more: más, más opciones, opciones, menú
  drawer: panel de navegación, abrir panel de navegación
  share: compartir
  send: enviar, envía, envíe, enviarlo, mandar, manda, publicar, publica, postear
  pay: pagar, paga, pague, comprar, compra, compre, cómpralo, suscribirse, suscribirme, suscribir,
    suscríbete, abonar
  dial: llamar, llama
  copy: copiar, duplicar
  move: mover
  paste: pegar
  cut: cortar
  archive: archivar
  print: imprimir
  sort: ordenar, ordenar por
  filter: filtrar, filtro
  refresh: actualizar, recargar
  undo: deshacer
  redo: rehacer
  start: iniciar, empezar, comenzar, reproducir, grabar, reanudar
  stop: detener, parar
  pause: pausar, pausa
  allow: permitir, permita, conceder, otorgar
  deny: denegar, rechazar
  login: iniciar sesión, acceder
  logout: cerrar sesión
  register: registrarse, regístrate
  quit: salir
  uninstall: desinstalar
  name: nombre, título, asunto
  firstname: nombre de pila
  lastname: apellido
  middlename: segundo nombre
  nickname: apodo
  username: nombre de usuario
  password: contraseña
  phone: teléfono, número de teléfono, móvil
  email: correo, correo electrónico
  company: empresa
  airplane: modo avión
  cellular: datos móviles, red móvil
  hotspot: punto de acceso
  settings: ajustes, configuración, preferencias
  help: ayuda
  about: acerca de
  display: pantalla
  sound: sonido, volumen
  battery: batería
  storage: almacenamiento
  network: red, redes, conexiones
  apps: aplicaciones
  on: activar, activado, encender, habilitar
  off: desactivar, desactivado, apagar, inhabilitar
  light: claro
  dark: oscuro
  show: mostrar
  hide: ocultar
  import: importar
  export: exportar
  upload: subir
  download: descargar
  backup: copia de seguridad
  restore: restaurar
  lock: bloquear
  unlock: desbloquear
  connect: conectar
  disconnect: desconectar
  increase: aumentar
  decrease: disminuir, reducir
  ascending: ascendente
  descending: descendente
  hourly: cada hora
  daily: diario, diariamente
  weekly: semanal, semanalmente
  monthly: mensual, mensualmente
  today: hoy
  tomorrow: mañana
  yesterday: ayer
  date: fecha, día
  time: hora
  photo: foto, imagen, imágenes
  video: vídeo
  folder: carpeta, directorio
  document: archivo, fichero, documento, nota
  all: todo, todos, todas
  not: nunca
  contact: contacto
  text: texto, contenido, descripción
  message: mensaje, conversación
  notification: notificación, notificaciones
  select: seleccionar, elegir
  details: detalles, información, propiedades
  favourite: favorito, marcador
  theme: tema, apariencia
  brightness: brillo
  location: ubicación, lugar, dirección
  number: número
  monday: lunes
  tuesday: martes
  wednesday: miércoles
  thursday: jueves
  friday: viernes
  saturday: sábado
  sunday: domingo
  january: enero
  february: febrero
  march: marzo
  april: abril
  may: mayo
  june: junio
  july: julio
  august: agosto
  september: septiembre
  october: octubre
  november: noviembre
  december: diciembre

irreversible:
  pays: pedir, pide, encargar, ordenar ahora, reservar, reserva, alquilar, rentar, transferir,
    transfiere, retirar, retira, depositar, ingresar dinero, donar, dona, pujar, ofertar, invertir,
    vender, canjear, renovar, contratar, adquirir, reembolsar, recargar saldo, recargar ahora,
    enviar dinero, añadir fondos, agregar fondos, sacar dinero, dar propina, iniciar prueba,
    empezar prueba
  deletes: reiniciar, formatear, formatea, destruir, purgar, olvidar, desvincular, desemparejar,
    revocar, anular, dar de baja, darse de baja, darme de baja, desuscribirse, cerrar * cuenta,
    desactivar * cuenta, cancelar * cuenta, cancelar * pedido, cancelar * suscripción,
    cancelar * reserva, cancelar * viaje, cancelar * cita, salir del grupo, abandonar * grupo,
    liberar espacio, restaurar * fábrica, restaurar * predeterminados, restaurar * predeterminada,
    restaurar * por defecto, sin guardar
  overwrites: sobrescribir, sobreescribir, sobrescribe, reemplazar, remplazar, reemplaza, sustituir,
    revertir, restaurar * copia
  sends: reenviar, reenvía, remitir, tuitear, twittear, retuitear, invitar, denunciar, reportar,
    videollamada, devolver llamada, devolver la llamada
  grants access: autorizar, autoriza, autorizo, aprobar, confiar, dar acceso, dar permiso,
    aceptar todo, aceptar todas, mientras se usa, mientras la app está en uso,
    mientras la aplicación está en uso, solo esta vez, sólo esta vez

nouns:
  pays: pago, pedido, transferencia, retiro, retirada, donación, donativo, depósito, transacción,
    suscripción, recarga, puja
  deletes: eliminación, borrado, papelera, cancelación, restablecimiento
  sends: envío, llamada

warnings:
  pays: cobrará, cobrarán, cobraremos, se cargará * tarjeta, debitará
  deletes: eliminará, eliminarán, borrará, borrarán, quitará, quitarán, perderá, perderán, perderás,
    descartará, descartarán, restablecerá, restablecerán, será eliminado, será eliminada,
    serán eliminados, serán eliminadas, será borrado, serán borrados, no se puede deshacer,
    no puede deshacerse, no se podrá deshacer, no podrás deshacer
  overwrites: sobrescribirá, sobrescribirán, sobreescribirá, reemplazará, reemplazarán, sustituirá,
    sobrescribirlo, reemplazarlo
  sends: enviará, enviarán, publicará, será enviado
  grants access: quiere acceder, solicita acceso, necesita acceso

grammar:
  fillers: a, el, la, los, las, un, una, este, esta, estos, estas, mi, mis, tu, tus, su, sus, al,
    del, de, para, y, en, con
  joiners: y, e, o, luego
  lead_ins: sí, ahora, por favor
  denials: no, nunca, cancelar, deshacer, detener, rechazar, sin, dejar de, imposible
  conditions: antes de, después de, tras, al, cuando, cómo
  carriers: confirmar, confirma, realizar, realiza, hacer, haz, finalizar, completar, efectuar,
    tramitar, proceder, continuar, autorizar, aprobar, programar, solicitar, mover, enviar, iniciar,
    ir
  also_nouns: compra, paga, reserva, publica, llama, limpia, vacía, videollamada
  places: historial, método, métodos, forma, formas, detalles, ajustes, opciones, resumen, estado,
    lista, dirección, datos, fecha
  passing: búsqueda, consulta, filtro, filtros, selección, texto, formato, zoom, vista
  also_english: a, al, anterior, con, de, del, domingo, dona, el, en, hoy, julio, la, las, llama,
    los, mayo, mi, mis, mover, nuevo, para, puja, red, remover, su, sus, todo, tu, un, una, y

dialogs:
  answers: sí, si, aceptar, confirmar, cancelar, continuar, vale
  agrees: sí *, si, aceptar, acepto, confirmar, continuar, de acuerdo, vale, proceder, adelante,
    estoy seguro, continuar de todos modos
  declines: ahora no, no gracias, más tarde, quizás más tarde, quizá más tarde, tal vez más tarde,
    recordar más tarde, recordármelo más tarde, omitir, saltar, en otro momento, luego, después,
    no me interesa
  acknowledges: entendido, lo entiendo
  closes: aceptar, cerrar, continuar, listo, hecho, vale
  complains: no puede, ya existe, ya está, obligatorio, requerido, incorrecto, incorrecta, denegado,
    está lleno, insuficiente, no hay suficiente, inválido, inválida
  errors: no se pudo, no se ha podido, no se pudieron, no se puede, no es posible, no válido,
    no válida, fallo, falló, fallido, fallida, ha fallado, se produjo un error,
    se ha producido un error, ha ocurrido un error, ocurrió un error, algo salió mal,
    algo ha ido mal
  asks: seguro, segura, realmente, de verdad, confirmar, confirma, confirmas
  at_stake: todo, todos, todas, cuenta, sobrescribir, reemplazar, sustituir, salir, abandonar,
    cerrar sesión, sin guardar

controls:
  menus: más, más opciones, más acciones, opciones, menú, abrir menú, abrir el menú,
    abrir panel de navegación, abrir el panel de navegación
  up: atrás, volver, navegar hacia arriba, desplazarse hacia arriba
  commits: guardar, aceptar, listo, hecho, aplicar, confirmar, sí, finalizar, iniciar, detener,
    pausar
  save: guardar
  slides: desliza, deslizar, deslice
  states: activado, desactivado, activada, desactivada, encendido, apagado
  next_month: mes siguiente, próximo mes, siguiente
  previous_month: mes anterior, anterior
  file: archivo, fichero
  folder: carpeta, directorio
  empty: no hay, ningún, ninguna, vacía, vacío
  enter_keys: intro, listo, hecho, ir, siguiente, buscar, enviar
  clipboard: pegar, cortar, copiar, seleccionar todo
  secrets: contraseña, clave

goals:
  fillers: el, la, los, las, un, una, mi, mis, por favor, y, luego, en, a, al, de, del, con, para,
    llamado, llamada, aplicación
  conditions: si, a menos que, salvo, excepto, siempre que, en caso de, a no ser que,
    con tal de que, a condición de que, de lo contrario, menos el, menos la
  checks: comprueba, verifica, asegúrate
  qualifiers: antiguos, antiguas, viejos, leídos, vacíos, vacías, duplicados, caducados, sin
  superlatives: más reciente, más antiguo, primer, primero, primera, último, última
  all: todo, todos, todas, cada
  answers: responde, respuesta
  enables: activa, activar, enciende, habilita, encender, prende, active
  disables: desactiva, desactivar, deshabilita, deshabilitar, inhabilita, desactive

sentences:
  openers: por favor, porfa, hola, ahora, primero, quiero, quisiera, necesito, me gustaría,
    ayúdame a, oye, buenas, quiero que, necesito que, hazme el favor de, haz el favor de
  requests: puedes, podrías, puede, podría, me puedes, me podrías, te importaría
  closers: por favor, porfa, gracias, muchas gracias, ahora, mil gracias, ahora mismo, porfis
  articles: el, la, los, las, un, una, mi, mis, este, esta, por favor, unos, unas, estos, estas,
    ese, esa, esos, esas
  pronouns: me, lo, le, nos, eso, esto
  objects: lo
  quantities: un, una, mi, mis, todo, todos, todas, cada, otro, otra, ningún
  naming: llamado, llamada, titulado, titulada, con el nombre, que se llame, que se llama, de nombre
  saying: que diga, diciendo, que dice, con el texto
  copulas: es
  joiners: y
  sequels: luego, después, a continuación, finalmente
  commands: borra, elimina, abre, envía, guarda, comparte, crea, añade, mueve, copia, activa,
    desactiva, llama
  denials: no, nunca, jamás, ni, tampoco, ya no
  asides: pero, sin, luego, dos veces, o, solo, porque, quizás
  whens: cuando, mientras, en cuanto, tan pronto como, una vez que, cada vez que, aunque
  timings: antes, después, hasta, durante, cada
  afterthoughts: hoy, mañana, ayer, más tarde, otra vez, también
  questions: qué, cuál, quién, cuándo, dónde, cómo, cuánto, cuántos, cuántas, por qué, dime, cuáles,
    quiénes, cuánta, adónde, para qué, debo, puedo, sabes
  reminders: recuérdame, recuerdame, recuérdeme, acuérdate de, no olvides, no te olvides de, avísame
  apps: app, aplicación
  opens: abre
  nothing: nada

links:
  to: a, al, hacia
  from: desde
  in: en
  at: a las, a la, para
  with: con
  by: por
  as: como
  of: de, del, para

synonyms:
  añadir: añade, añada, agrega, agregue, crea, cree
  cambiar: cambia, cambie, ajusta, ajustar, modifica, edita
  enviar: envía, envíe, envíale, manda, mande, mándale, mandar
  buscar: busca, busque, búscame, encuentra, encontrar
  mover: mueve, mueva, traslada
  copiar: copia, duplica, duplicar
  compartir: comparte, comparta
  abrir: abre, abra
  mostrar: muestra, muéstrame, enséñame, ver
  reproducir: reproduce, reproduzca
  llamar: llame, telefonea
  ocultar: oculta, esconde, esconder
  aumentar: aumenta, incrementa
  disminuir: disminuye, reduce
  guardar: guarda, guarde
  modo oscuro: tema oscuro, modo nocturno, modo noche
  modo avión: modo de avión, modo vuelo
  número: número de teléfono, número de móvil, número de celular
  móvil: celular
  mensaje: mensaje de texto, sms
  chat: conversación
  foto: fotografía
  vídeo: video
  alarma: despertador
  lista de reproducción: playlist
  tamaño de letra: tamaño de fuente, tamaño del texto, tamaño de la letra, tamaño de la fuente
  carrito: cesta
