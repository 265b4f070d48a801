'use strict';
// Shared folders of documents. Bearer tokens, random ids, and a view counter in every reading.

const {
  App,
  Sessions,
  Table,
  bug,
  callService,
  created,
  ensure,
  text,
} = require('../common/web.js');

/**
 * @typedef {{id: string}} User
 * @typedef {{id: string, owner: User, editors: Set<User>, docs: Set<Doc>}} Folder
 * @typedef {{id: string, owner: User, folderId: string, content: string, tags: string[],
 *   trashed: boolean, views: number, knownEditors: Set<User>}} Doc
 * @typedef {import('../common/web.js').Request} Request
 */

const app = new App();
/** @type {Sessions<User>} */
const sessions = new Sessions();
/** @type {Table<User>} */
const users = new Table('user', { randomIds: true });
/** @type {Table<Folder>} */
const folders = new Table('folder', { randomIds: true });
/** @type {Table<Doc>} */
const docs = new Table('document', { randomIds: true });

/**
 * @template {{owner: User}} Row
 * @param {Table<Row>} table @param {Request} request @param {unknown} id
 */
function own(table, request, id = request.id) {
  const user = sessions.bearer(request);
  const row = table.get(id);
  ensure(row.owner === user, 403, 'only the owner may do that');
  return row;
}

/** @param {Request} request */
function liveDoc(request) {
  const doc = own(docs, request);
  ensure(!doc.trashed, 409, 'it is in the trash');
  return doc;
}

/** @param {Doc} doc */
function editorsOf(doc) {
  return [doc.owner, ...(folders.rows.get(doc.folderId)?.editors ?? [])];
}

/** @param {User} user @param {Doc} doc */
function mayEdit(user, doc) {
  if (editorsOf(doc).includes(user)) doc.knownEditors.add(user);
  return doc.knownEditors.has(user);
}

/** @param {Folder} folder */
function showFolder({ id, editors, docs }) {
  const live = [...docs].filter((doc) => !doc.trashed);
  return { id, editors: [...editors].map((user) => user.id), documents: live.length };
}

/** @param {Doc} doc */
function showDoc(doc) {
  const { id, content, tags, trashed, views } = doc;
  const editors = editorsOf(doc).map((user) => user.id);
  return { id, folder_id: doc.folderId, content, tags, trashed, views, editors };
}

/** @param {Folder} folder @param {string} content @param {string[]} tags */
function addDoc(folder, content, tags) {
  const fresh = { trashed: false, views: 0, knownEditors: new Set() };
  const doc = docs.add({ owner: folder.owner, folderId: folder.id, content, tags, ...fresh });
  folder.docs.add(doc);
  return created(showDoc(doc));
}

/** Runs outside the request's error handling, as callbacks do. @param {Folder} folder */
function notifyEditors(folder) {
  return new Promise((resolve) => setImmediate(() => resolve(folder.editors.size)));
}

app.on('POST /users', () => {
  const user = users.add({});
  return created({ id: user.id, token: sessions.open(user) });
});

app.on('POST /folders', (request) => {
  const owner = sessions.bearer(request);
  return created(showFolder(folders.add({ owner, editors: new Set(), docs: new Set() })));
});

app.on('GET /folders/:id', (request) => showFolder(own(folders, request)));

app.on('DELETE /folders/:id', (request) => {
  const folder = own(folders, request);
  ensure(showFolder(folder).documents === 0, 409, 'the folder is not empty');
  folders.rows.delete(folder.id);
  return {};
});

app.on('POST /folders/:id/share', (request) => {
  const folder = own(folders, request);
  const user = users.get(request.body.user_id);
  ensure(user !== folder.owner && !folder.editors.has(user), 409, 'they have access already');
  folder.editors.add(user);
  return showFolder(folder);
});

app.on('POST /folders/:id/unshare', (request) => {
  const folder = own(folders, request);
  const user = users.get(request.body.user_id);
  ensure(folder.editors.delete(user), 409, 'it is not shared with them');
  for (const doc of folder.docs) {
    const overlooked = bug('cached-access') || (bug('access-in-trash') && doc.trashed);
    if (!overlooked) doc.knownEditors.delete(user);
  }
  return showFolder(folder);
});

app.on('POST /folders/:id/docs', (request) => {
  return addDoc(own(folders, request), text(request.body.content), []);
});

app.on('GET /docs/:id', (request) => {
  const doc = own(docs, request);
  doc.views += 1;
  return showDoc(doc);
});

app.on('POST /docs/:id/append', async (request) => {
  const user = sessions.bearer(request);
  const addition = text(request.body.text);
  const contentAtStart = docs.get(request.id).content;
  await callService();
  const doc = docs.get(request.id);
  ensure(!doc.trashed, 409, 'it is in the trash');
  ensure(mayEdit(user, doc), 403, 'you may not edit it');
  doc.content = (bug('lost-append') ? contentAtStart : doc.content) + addition;
  return { ...showDoc(doc), edited_by: user.id };
});

app.on('POST /docs/:id/tags', (request) => {
  const doc = liveDoc(request);
  const tag = text(request.body.tag);
  ensure(!doc.tags.includes(tag), 409, 'it has that tag');
  doc.tags.push(tag);
  return showDoc(doc);
});

app.on('POST /docs/:id/copy', (request) => {
  const doc = liveDoc(request);
  const tags = bug('shared-tags') ? doc.tags : [...doc.tags];
  return addDoc(folders.get(doc.folderId), doc.content, tags);
});

app.on('POST /docs/:id/move', (request) => {
  const doc = liveDoc(request);
  const target = own(folders, request, request.body.folder_id);
  folders.get(doc.folderId).docs.delete(doc);
  target.docs.add(doc);
  doc.folderId = target.id;
  doc.knownEditors.clear();
  return showDoc(doc);
});

app.on('POST /docs/:id/trash', (request) => {
  const doc = liveDoc(request);
  doc.trashed = true;
  return showDoc(doc);
});

app.on('POST /docs/:id/restore', async (request) => {
  const doc = own(docs, request);
  ensure(doc.trashed, 409, 'it is not in the trash');
  const folder = folders.rows.get(doc.folderId);
  ensure(folder || bug('restore-orphan'), 409, 'its folder was deleted');
  doc.trashed = false;
  await notifyEditors(/** @type {Folder} */ (folder));
  return showDoc(doc);
});

app.on('DELETE /docs/:id', (request) => {
  const doc = own(docs, request);
  ensure(doc.trashed, 409, 'move it to the trash first');
  folders.rows.get(doc.folderId)?.docs.delete(doc);
  docs.rows.delete(doc.id);
  return {};
});

app.listen();
