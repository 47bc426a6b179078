import { App } from '../explorer/page/app.js';
import { mount, startPage } from '../widgets/start.js';

startPage(() => mount('explorer', <App />));
