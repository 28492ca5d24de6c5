Feature: One refusal for a number, and the same for a word
  Scenario Outline: Paying in
    Given the balance is <before>
    When the customer deposits <amount>
    Then the balance should be <after>
    Examples:
      | before | amount | after |
      | 10     | 30     | 40    |
      | 50     | 50     | 100   |

  Scenario: Too much
    Given the balance is 51
    When the customer deposits 50
    Then it should be refused

  Scenario: Closed
    Given the account is closed
    When the customer deposits 10
    Then it should be refused
