export { Content, Group, Item, Label, Portal, Root, Trigger } from '@radix-ui/react-dropdown-menu';
