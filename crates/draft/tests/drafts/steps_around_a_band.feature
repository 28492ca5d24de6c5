Feature: Ticket price
  Scenario Outline: Fare by age
    When a passenger aged <age> buys a ticket
    Then the fare should be <fare>
    Examples:
      | age | fare |
      | 3   | 0    |
      | 5   | 0    |
      | 6   | 5    |
      | 17  | 5    |
      | 18  | 10   |
      | 64  | 10   |
      | 65  | 5    |
