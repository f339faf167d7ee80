## Accounts

sign-up = ¿Es su primera vez?
    .why = Para tener una cuenta no hace falta correo ni contraseña.
    .with-passkey = Crear una cuenta con llave de acceso
    .with-code = Crear una cuenta solo con un código

join = Únase a la oficina de permisos
    .why = Se le invita como { $name }. El historial de cada solicitud mostrará ese nombre junto a lo que haga.

invitation-spent = Esta invitación ya no es válida
    .why = Ya se ha usado o ha caducado. Si ya tiene cuenta, inicie sesión. Si no, pida otra.

passkeys = Llaves de acceso
    .what = Con una llave de acceso entra igual que desbloquea este dispositivo: con huella, rostro o PIN.
    .use = Usar su llave de acceso
    .no-answer = Este dispositivo no ha dado ninguna llave de acceso. Inténtelo de nuevo o use un código.
    .none = No tiene llave de acceso: entra con su código de recuperación.
    .made = Creada el { $made }
    .used = Último uso: { $used }
    .remove = Eliminar
    .add = Añadir una llave de acceso

recovery = Su código de recuperación
    .once = Anótelo ahora. Solo se muestra esta vez.
    .why = Le permite entrar si pierde el teléfono o en un dispositivo sin llave de acceso. Quien lo tenga puede actuar en su nombre: no lo comparta.
    .kept = Ya lo he anotado
    .lost = Si lo ha perdido o alguien lo ha visto, cree otro. El anterior dejará de valer y se cerrará la sesión en sus otros navegadores.
    .replace = Crear un código nuevo

account = Su cuenta
    .name-citizen = La oficina le identifica como { $name }.
    .name-clerk = En el historial de las solicitudes figura como { $name }.
    .disconnected = Ese asistente está desconectado.
    .passkey-added = Se ha añadido la llave de acceso.
    .passkey-removed = Se ha eliminado la llave de acceso y se ha cerrado la sesión en sus otros navegadores.
    .passkey-failed = No se pudo añadir la llave de acceso. Inténtelo de nuevo o elimine una que ya no use.

own-data = Sus datos
    .download = Descargar todo lo que la oficina tiene sobre usted (JSON)
    .erasure = Para que se supriman, contacte con la oficina de permisos e indique una referencia o el nombre de arriba.

assistant-powers = Podría ver, presentar y retirar sus solicitudes, enviar documentos y pagar las tasas que usted acepte. Puede desconectarlo cuando quiera en «Su cuenta».

## The front page, and applying on the pages

front = Usar el espacio público
    .why = Un acto, un puesto o un andamio en suelo público necesita permiso. Solicítelo aquí, con su asistente o en ventanilla.
    .slip = Tengo un código de la ventanilla
    .assistant = Con su asistente de IA
    .address = Dele esta dirección como servidor MCP y cuéntele su plan:
    .permits = Permisos y precios
    .free = Gratuito
    .documents = Necesitará: { $documents }

apply = Solicitar un permiso
    .next = Continuar
    .back = Atrás
    .change = Cambiar
    .optional = Puede dejarlo en blanco.
    .not-given = Sin indicar

question-language = ¿En qué idioma lee la persona?
    .hint = Su resguardo y sus cartas estarán en ese idioma.

question-permit = ¿Qué permiso necesita?
    .hint = Verá el precio antes de enviar nada.

question-dates = ¿Cuándo necesita el lugar?
    .hint = Deje en blanco el último día si es el mismo, y las horas si necesita días completos.
    .first-day = Primer día
    .last-day = Último día
    .from = Desde las
    .until = Hasta las
    .repeat = Se repite cada semana
    .repeat-hint = Indique arriba la primera fecha. Las demás tienen el mismo horario.
    .repeat-until = Hasta el día, incluido
    .weekdays = En estos días, si no es solo el de la primera fecha

question-people = ¿Cuántas personas espera?
    .hint = Escriba un número entero, solo con cifras, como 1500.

question-setup = ¿Necesita días de montaje y desmontaje?
    .hint = El lugar también se reserva esos días. Déjelos en blanco si no necesita ninguno.

question-holder = ¿A nombre de quién va el permiso?
    .hint = Una persona o una entidad.

question-purpose = ¿En qué consiste el acto?
    .hint = Una o dos frases para quien lo tramite.

question-address = ¿Adónde puede enviar una carta la oficina?
    .hint = La decisión se envía allí si no le llega por otro medio.

question-place = ¿Qué lugar?
    .free = Lugares adecuados y libres en esas fechas
    .none = Ningún lugar adecuado está libre en esas fechas. Pruebe con otro nombre, otras fechas o menos personas.
    .unfit = No disponibles para este acto
    .why = ¿Por qué no?
    .other = Elegir otro lugar
    .other-dates = Elegir otras fechas
    .leave-out = Omitir esas fechas y continuar

question-check = Revise sus respuestas
    .then = Todavía no paga nada. Ahora enviará los documentos y después aceptará las tasas.
    .button = Iniciar la solicitud

claim = ¿Cuál es el código de su resguardo?
    .hint = Pasa a esta cuenta la solicitud que presentó en la ventanilla.

## The counter, and the desk's pages about people

counter = Ventanilla
    .caption = Para una persona en la ventanilla
    .summary = La persona está en la ventanilla
    .hint = El historial indicará que actuó en su nombre.
    .documents = Presentar sus documentos
    .consent = Acepta pagar { $total }
    .cash = Efectivo recibido
    .record-cash = Registrar el efectivo
    .wrong-cash = Indique un importe como 12,50, no mayor que el pendiente
    .slip = Imprimir su resguardo
    .slip-hint = El código del resguardo permite seguir la solicitud en línea. Un resguardo nuevo anula el código de los anteriores.
    .withdraw = Retirarla a petición suya

slip = Resguardo de { $reference }
    .how = Imprima esta página desde el menú del navegador y entréguela. El código solo se muestra esta vez.
    .online = Siga su solicitud en línea
    .open = Abra { $url } y escriba este código. Quien lo tenga puede asumir la solicitud: no lo comparta.
    .otherwise = No es obligatorio. Si no lo hace, la decisión llegará por carta.

clerks = Personal
    .inviting = Para añadir a alguien, pida una invitación a quien administre este servicio.
    .provider = Quien entra con su cuenta de trabajo se gestiona allí y no figura en esta lista.
    .joined = desde el { $date }
    .invited = Con invitación
    .token = Tiene un token
    .you = Usted
    .remove = Dar de baja a { $name }
    .remove-hint = Su sesión se cierra de inmediato y sus llaves de acceso, su código y sus tokens dejan de valer. El historial conserva su nombre.
    .confirm = Sí, dar de baja a { $name }

data-requests = Protección de datos
    .why = Para quien pide ver sus datos o que se supriman. Compruebe antes su identidad.
    .name = Una referencia suya o el nombre de su cuenta
    .download = Descargar sus datos (JSON)
    .waits = La supresión debe esperar
    .erase = Suprimir sus datos
    .erase-hint = No se puede deshacer. Se suprimen su cuenta, documentos, nombre, dirección y todo lo que escribió. Las referencias, lugares, fechas e importes se conservan para la contabilidad.
    .confirm = Sí, suprimirlo todo
    .erased = Los datos se han suprimido.

question-area = ¿Cuántos metros cuadrados va a usar?
    .hint = Largo por ancho: un puesto de 3 por 2,5 metros tiene 7,5.

question-claims = ¿Se le aplica algo de esto?
    .hint = Cambia las tasas. La oficina lo comprueba y puede pedir un justificante.
